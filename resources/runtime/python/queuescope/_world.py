"""Replaces the world around a program. Most modules are changed only if the program loads them."""

import importlib
import os
import signal
import sys
from collections.abc import Callable
from typing import Any, NoReturn

from . import _clocks, _commands, _output, _patching, _readiness, _run, _source, _threads
from ._scheduler import RunIsOver


def _installing(name: str) -> Callable[[Any], object]:
    return lambda _module: importlib.import_module(f"queuescope.{name}").install()


def _seed_random(random: Any) -> None:
    shared = random._inst  # The module's functions are its methods.
    seeded, seed = shared.random, random.Random.seed
    seeds = random.Random(0)

    def planned_or_seeded() -> float:
        run = _run.current()
        thread = run.scheduler.current
        (step, planned), thread.planned_random = thread.planned_random, (0, None)
        return planned if planned is not None and step == run.timeline.step else float(seeded())

    def seed_repeatably(self: Any, a: object = None, version: int = 2) -> None:
        seed(self, seeds.getrandbits(64) if a is None else a, version)

    def reset() -> None:
        shared.seed(_run.current().start["seed"])
        seeds.seed(_run.current().start["seed"] + (2 << 32))

    shared.random = random.random = _patching.as_builtin(planned_or_seeded)
    random.Random.seed = seed_repeatably
    random.seed = shared.seed
    _patching.before_each_run(reset)


def _reset_logging(logging: Any) -> None:
    def reset() -> None:
        logging._startTime = type(logging._startTime)(
            _clocks.START_OF_TIME * (10**9 if isinstance(logging._startTime, int) else 1))
        for logger in (logging.root, *logging.root.manager.loggerDict.values()):
            if isinstance(logger, logging.Logger):
                logger.handlers = [each for each in logger.handlers
                                   if isinstance(each, logging.NullHandler)]
        logging.root.setLevel(logging.WARNING)
        logging.disable(logging.NOTSET)

    _patching.before_each_run(reset)


def _ignore_proxies(request: Any) -> None:
    request.getproxies = request.getproxies_environment = dict
    request.proxy_bypass = request.proxy_bypass_environment = lambda *_values, **_options: False
    _patching.before_each_run(lambda: request.install_opener(None))


def _use_virtual_loop(library: Any) -> None:
    """Its own only makes asyncio faster."""
    library.Loop = sys.modules["asyncio"].SelectorEventLoop


def _exit_at_once(code: int) -> NoReturn:
    _run.current().end_with({"type": "exit", "code": code, "is_stuck": False})
    raise RunIsOver


def _refuse_what_is_real() -> None:
    another_process = _run.refusing("another process")
    if sys.platform != "win32":  # Libraries take the presence of these for a sign of Unix.
        setattr(os, "fork", another_process)
        for name in ("alarm", "setitimer", "pause"):
            setattr(signal, name, _run.refusing("a signal"))
    _patching.when_imported("multiprocessing.process",
                            lambda module: setattr(module.BaseProcess, "start", another_process))
    _patching.when_imported("concurrent.futures.process", lambda module: setattr(
        module.ProcessPoolExecutor, "__init__", _run.refusing("a pool of processes")))
    _patching.when_imported(
        "trio", lambda trio: setattr(trio, "run", _run.refusing("the event loop of Trio")))
    for name in ("gevent", "eventlet", "twisted.internet.reactor"):
        _patching.when_imported(name, _run.refusing(f"the event loop of {name.partition('.')[0]}"))


def install() -> None:
    _source.install()
    _clocks.install()
    _threads.install()
    _commands.install()
    _output.install()
    _readiness.install()
    _refuse_what_is_real()
    setattr(os, "_exit", _exit_at_once)
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    patches: dict[str, Callable[[Any], object]] = {
        "socket": _installing("_sockets"),
        "ssl": _installing("_tls"),
        "asyncio": _installing("_loop"),
        "random": _seed_random,
        "logging": _reset_logging,
        "urllib.request": _ignore_proxies,
        # It would warn that the calendar is too far back for certificates.
        "urllib3.connection": lambda module: setattr(
            module, "RECENT_DATE", sys.modules["datetime"].date.min),
        # With aiodns installed, it would ask a name server itself.
        "aiohttp.resolver": lambda module: setattr(
            module, "DefaultResolver", module.ThreadedResolver),
        "uvloop": _use_virtual_loop,
        "winloop": _use_virtual_loop}
    for name, patch in patches.items():
        _patching.when_imported(name, patch)
