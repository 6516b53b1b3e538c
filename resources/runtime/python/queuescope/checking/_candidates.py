"""The calls that a function or a class might take, with the likeliest first."""

import inspect
import itertools
import re
from collections.abc import Iterator
from types import CodeType
from typing import Any

from .. import _source

MAX_PARAMETERS = 6
HINTS = {"limit": re.compile(r"limit|max|concurr|size|worker|count|slot|permit|^[nk]$|^num|value"),
         "items": re.compile(r"item|iter|url|input|data|arg|job|list|seq|values"),
         "task": re.compile(r"f(un)?[cn]|^f$|task|work(er)?$|call|handl|coro|mapper|target|proc"),
         "tasks": re.compile(r"tasks|coros|aws|jobs|f(un)?[cn]s|factories|awaitables|coroutines"),
         "job": re.compile(r"item|arg|job")}
LABEL = re.compile(r"(^|_)(name|label|title|id|tag|prefix|url|host|key|token)$")
Parameter = inspect.Parameter


def codes_of(value: object) -> Iterator[CodeType]:
    """All the user's code in a function or a class."""
    if isinstance(value, CodeType):
        if value.co_filename in _source.users_files:
            yield value
            for inner in value.co_consts:
                yield from codes_of(inner) if isinstance(inner, CodeType) else ()
    elif isinstance(value, type):
        for kind in value.__mro__:
            for member in vars(kind).values():
                yield from () if isinstance(member, type) else codes_of(member)
    elif callable(value) or isinstance(value, classmethod):
        inner = vars(value).get("__wrapped__") if hasattr(value, "__dict__") else None
        inner = inner or getattr(value, "__func__", None) or getattr(value, "func", None)
        yield from codes_of(getattr(value, "__code__", None))
        if inner is not value and inspect.isroutine(inner):
            yield from codes_of(inner)


def parameters_of(function: Any) -> list[Parameter] | None:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return None


def _is_required(parameter: Parameter) -> bool:
    return parameter.default is parameter.empty and parameter.kind not in (
        parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)


def _takes_text(parameter: Parameter) -> bool:
    return parameter.annotation in (str, "str") or bool(LABEL.search(parameter.name))


def required_count(function: Any) -> int:
    parameters = parameters_of(function)
    return MAX_PARAMETERS if parameters is None else sum(map(_is_required, parameters))


def _option_keys(function: Any) -> list[str]:
    keys = {each: None for code in codes_of(function) for each in code.co_consts
            if isinstance(each, str) and each.isidentifier() and each.islower()}
    return sorted(keys, key=lambda key: not HINTS["limit"].search(key))[:3]


def _spelled(parameters: list[Parameter], roles: dict[str, str], key: str) -> str | None:
    """`roles` is by parameter. With a `key`, the limit is one of several options."""
    words, is_positional = [], True
    for parameter in parameters:
        role = roles.get(parameter.name)
        if parameter.kind == parameter.VAR_KEYWORD:
            if role and (role != "limit" or not key):
                return None
            words += [f"{key}=limit"] * bool(role)
        elif parameter.kind == parameter.VAR_POSITIONAL:
            if role and (not is_positional or role == "limit"):
                return None
            words += [f"{'*' * (role in ('items', 'tasks'))}{role}"] * bool(role)
            is_positional = False
        elif role:
            text = f'{{"{key}": limit}}' if role == "limit" and key else role
            is_positional &= parameter.kind != parameter.KEYWORD_ONLY
            words.append(text if is_positional else f"{parameter.name}={text}")
        else:
            is_positional = False
    return ", ".join(words)


def argument_lists(function: Any, roles: tuple[str, ...]) -> list[str]:
    """Every way to pass these that leaves no required parameter out."""
    parameters = parameters_of(function)
    if parameters is None:
        return []
    required = {each.name for each in parameters if _is_required(each)}
    # What makes a limiter may need a name too, which must not be given the limit.
    texts = {each.name: '"-"' for each in parameters
             if roles == ("limit",) and each.name in required and _takes_text(each)}
    usable = [each for each in parameters if each.name not in texts
              and not isinstance(each.default, (bool, str))][:MAX_PARAMETERS]
    ranked = []
    for chosen in itertools.permutations(usable, len(roles)):
        by_name = {parameter.name: role for parameter, role in zip(chosen, roles)}
        if not required <= {*by_name, *texts} or any(
                role != "limit" and isinstance(parameter.default, (int, float))
                for parameter, role in zip(chosen, roles)):
            continue
        hints = sum(bool(HINTS[role].search(name.lower())) for name, role in by_name.items())
        for key in ["", *(_option_keys(function) if "limit" in roles else [])]:
            if (words := _spelled(parameters, by_name | texts, key)) is not None:
                ranked.append((bool(key), -hints, words))
    return [words for *_, words in sorted(ranked, key=lambda each: each[:2])]


def methods_of(limiter: object) -> dict[str, Any]:
    """By the text that calls each: `.add`, or nothing for the limiter itself."""
    methods = {"": limiter} if callable(limiter) else {}
    for name in dir(limiter):
        member = inspect.getattr_static(limiter, name, None)
        if not name.startswith("_") and not isinstance(member, type) and (
                callable(member) or isinstance(member, classmethod)):
            methods[f".{name}"] = getattr(limiter, name)
    return methods
