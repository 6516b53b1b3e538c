"""The driver interrupts a program that does not come back, to learn where it is."""

import os
import signal
import sys
from _thread import start_new_thread
from os import _exit

from . import _run, _source


def _tell_where_it_is(*_signal: object) -> None:
    frame = sys._current_frames().get(_run.current().scheduler.current.real_ident)
    os.write(2, f"\n{_source.main_file}:{_source.line_of(frame)}\n".encode())
    _exit(1)


def set_handlers() -> None:
    """Before each run, since the last one may have set its own."""
    signal.signal(signal.SIGINT, _tell_where_it_is)
    if sys.platform == "win32":
        signal.signal(signal.SIGBREAK, _tell_where_it_is)


def install() -> None:
    """On Windows a signal does not end the main thread's wait, so another thread listens too."""
    if sys.platform == "win32":
        signals, wakeup = os.pipe()
        signal.set_wakeup_fd(wakeup)

        def listen() -> None:
            while os.read(signals, 1)[0] != signal.SIGBREAK:
                pass
            _tell_where_it_is()

        start_new_thread(listen, ())
