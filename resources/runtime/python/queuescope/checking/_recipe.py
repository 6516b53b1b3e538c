"""One way to call a limiter, and the source of the caller that does so."""

import ast
from dataclasses import dataclass
from typing import Any

WIDTH = 64
ROLES = ("limit", "items", "task", "tasks", "job")


def _role_nodes(tree: ast.AST) -> list[ast.Name]:
    """A name that is called is the user's own, even if it is `limit`."""
    called = {id(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)
              and getattr(node.func, "id", "") != "task"}
    return [node for node in ast.walk(tree)
            if isinstance(node, ast.Name) and node.id in ROLES and id(node) not in called]


def roles_in(expression: str | ast.AST) -> set[str]:
    tree = ast.parse(expression, mode="eval") if isinstance(expression, str) else expression
    return {node.id for node in _role_nodes(tree)}


@dataclass(frozen=True)
class Recipe:
    call: str  # An expression in the names of `ROLES`.
    is_async: bool
    has_async_task: bool
    passes_coroutines: bool = False  # And not the functions that make them.
    awaits: bool = False
    gives_results: bool = True
    # In these, `{}` stands for the limiter.
    opening: str = ""  # A statement that starts it, which may open a block.
    closing: str = ""  # An expression that runs the tasks, once all have been added.
    entry: str = ""  # For a limiter of slots: a statement that takes one, which may open a block.
    leaving: str = ""  # And the one that gives it back.

    @property
    def takes_items(self) -> bool:
        return bool(self.closing or roles_in(self.call) & {"items", "tasks"})


class _Hoister(ast.NodeTransformer):
    """Takes out the part of a call that makes the limiter, so that it is made once."""

    def __init__(self, per_job: str, name: str) -> None:
        self.maker: ast.AST | None = None
        self._per_job, self._name = per_job, name

    def visit_Call(self, node: ast.Call) -> Any:
        if self.maker or self._per_job in roles_in(node):
            return self.generic_visit(node)
        self.maker = node
        return ast.Name(self._name, ast.Load())


class _Writer:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._tree = ast.parse(recipe.call, mode="eval").body
        self._roles = roles_in(self._tree)
        roles = set(map(id, _role_nodes(self._tree)))
        taken = {node.id for node in ast.walk(self._tree)
                 if isinstance(node, ast.Name) and id(node) not in roles}
        self._names = {name: name + "_" * (name in taken) for name in (
            "caller", "check", "trial", "limiter", "task", "tasks", "job", "call", "slot")}
        self._async = "async " * recipe.is_async
        self._await = "await " * recipe.is_async

    def source(self) -> str:
        recipe, names = self._recipe, self._names
        maker, call = self._split()
        setup = [f"{names['limiter']} = {maker}"] if maker else []
        last = self._last_lines()
        if recipe.opening.endswith(":"):
            last = [self._filled(recipe.opening), *_indented(last)]
        elif recipe.opening:
            setup.append(self._filled(recipe.opening))
        parts = (self._task(), setup, self._call(call), last)
        body = [line for part in parts if part for line in ("", *part)][1:]
        alias = f" as {names['check']}" * (names["check"] != "check")
        return "\n".join([
            "", "", "# Queuescope's caller. It is not part of your file.",
            f"from queuescope.checking import check{alias}", "", "", f"@{names['check']}",
            f"{self._async}def {names['caller']}({names['trial']}):", *_indented(body), ""])

    def _filled(self, template: str) -> str:
        return template.format(self._names["limiter"], **self._names)

    def _bound_task(self) -> str:
        return self._filled("{task}({job})" if self._recipe.passes_coroutines
                            else "{trial}.bind({task}, {job})")

    def _split(self) -> tuple[str, str]:
        """The expression that makes the limiter, and the one that calls it."""
        recipe, tree = self._recipe, self._tree
        has_items = bool(self._roles & {"items", "tasks"})
        is_bound = not has_items and "job" not in self._roles
        nodes = _role_nodes(tree)
        maker: ast.AST | None = None
        if recipe.entry:
            maker = tree
        elif not has_items:
            hoister = _Hoister("task" if is_bound else "job", self._names["limiter"])
            tree = hoister.visit(tree)
            maker = hoister.maker
        elif isinstance(tree, ast.Call) and isinstance(tree.func, ast.Attribute) and isinstance(
                tree.func.value, ast.Call) and "tasks" not in roles_in(tree.func.value):
            maker, tree.func.value = tree.func.value, ast.Name(self._names["limiter"], ast.Load())
        texts = {**self._names, "limit": self._filled("{trial}.limit"),
                 "items": self._filled("{trial}.items")}
        if is_bound:
            texts["task"] = self._bound_task()
        for node in nodes:
            node.id = texts[node.id]
        return ast.unparse(maker) if maker else "", ast.unparse(tree)

    def _task(self) -> list[str]:
        return [self._filled(line) for line in (
            ["async def {task}({job}):", "    # It raises if the request fails.",
             "    return await {trial}.fetch({job})"] if self._recipe.has_async_task else
            ["def {task}({job}):", "    # It raises if the request fails.",
             "    return {trial}.get({job})"])]

    def _call(self, call: str) -> list[str]:
        recipe, filled = self._recipe, self._filled
        call = "await " * recipe.awaits + call
        run_task = filled(f"return {self._await}{{task}}({{job}})")
        each_job = filled("for {job} in {trial}.items")
        if recipe.entry.endswith(":"):
            body = [filled(recipe.entry), f"    {run_task}"]
        elif recipe.entry:
            body = [filled(recipe.entry), "try:", f"    {run_task}", "finally:",
                    f"    {filled(recipe.leaving)}"]
        elif recipe.closing:
            body = [f"{each_job}:", f"    {call}", f"return {filled(recipe.closing)}"]
        else:
            body = [f"return {call}"]
        if "tasks" in self._roles:
            start, task = filled("{tasks} = ["), self._bound_task()
            body[:0] = [f"{start}{task} {each_job}]"] if recipe.passes_coroutines else [
                start + task, f"{' ' * len(start)}{each_job}]"]
        head = "def {call}():" if recipe.takes_items else "def {call}({job}):"
        return [self._async + filled(head), *_indented(body)]

    def _last_lines(self) -> list[str]:
        recipe = self._recipe
        if recipe.takes_items:
            method, comment = "call_once", ["# It must wait for all its tasks, and lose no",
                                            f"# {'result or ' * recipe.gives_results}error."]
        else:
            method, comment = "call_for_each_job", [
                f"# Each job calls in a {'task' if recipe.is_async else 'thread'} of its own, as "
                "it arrives.",
                *["# It must get its own task's result or error."] * recipe.gives_results]
        options = ", gives_results=False" * (not recipe.gives_results)
        return [*comment, self._filled(f"{self._await}{{trial}}.{method}({{call}}{options})")]


def _indented(lines: list[str]) -> list[str]:
    return [line and f"    {line}" for line in lines]


def _wrapped(line: str) -> str:
    """A long call goes on after its first bracket."""
    head, bracket, rest = line.partition("(")
    if len(line) <= WIDTH or not bracket or rest.startswith(")"):
        return line
    return f"{head}(\n{' ' * (len(line) - len(line.lstrip()) + 4)}{rest}"


def source_of(recipe: Recipe) -> str:
    return "\n".join(map(_wrapped, _Writer(recipe).source().split("\n")))


def source_that_makes(expression: str, is_async: bool) -> str:
    """A caller that only passes the value of `expression` to `_keep`."""
    tree = ast.parse(expression, mode="eval")
    values = {"limit": "_trial.limit", "task": "_trial.fetch" if is_async else "_trial.get"}
    for node in _role_nodes(tree):
        node.id = values.get(node.id, "[]")
    return (f"from queuescope.checking import check as _check\n@_check\n"
            f"{'async ' * is_async}def _(_trial): _keep({ast.unparse(tree)})")
