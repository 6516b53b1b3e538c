"""Ways to change a module, whether it is loaded already or will be later."""

import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from . import _source

_patches: dict[str, list[Callable[[Any], object]]] = {}
_resets: list[Callable[[], object]] = []


class _PatchingLoader:
    def __init__(self, loader: Any) -> None:
        self._loader = loader

    def __getattr__(self, name: str) -> Any:
        return getattr(self._loader, name)

    def exec_module(self, module: Any) -> None:
        module.__spec__.loader = module.__loader__ = self._loader
        self._loader.exec_module(module)
        for patch in _patches[module.__spec__.name]:
            patch(module)


class _PatchingFinder:
    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in _patches:
            return None
        for finder in sys.meta_path:
            if finder is not self and (spec := finder.find_spec(name, path, target)):
                if spec.loader and not _source.is_in_users_folder(spec.origin or ""):
                    setattr(spec, "loader", _PatchingLoader(spec.loader))
                return spec
        return None


sys.meta_path.insert(0, _PatchingFinder())


def when_imported(name: str, patch: Callable[[Any], object]) -> None:
    if name in sys.modules:
        patch(sys.modules[name])
    else:
        _patches.setdefault(name, []).append(patch)


def as_builtin(function: Callable[..., Any]) -> Any:
    """Like a built-in function, it does not become a method if a class holds it."""
    return function if isinstance(function, type) else staticmethod(function)


def replace_everywhere(module: object, replacements: dict[str, Callable[..., Any]]) -> None:
    """Also in the modules that have taken the originals with `from ... import`."""
    by_identity = {id(getattr(module, name)): as_builtin(function)
                   for name, function in replacements.items() if hasattr(module, name)}
    for name, loaded in list(sys.modules.items()):
        if isinstance(loaded, ModuleType) and not name.startswith("queuescope"):
            names = vars(loaded)
            names.update({key: by_identity[id(value)] for key, value in names.items()
                          if id(value) in by_identity})


def before_each_run(reset: Callable[[], object]) -> None:
    """Calls it now too, since a module may be loaded in the middle of a run."""
    _resets.append(reset)
    reset()


def reset_modules() -> None:
    for reset in _resets:
        reset()
