"""What tasks and threads have in common."""


class Actor:
    """A task or a thread. The defaults are on the class, since most never need more."""

    parent: "Actor | None" = None
    origin = 0  # The line that started it, if that is needed and known.
    thread_number = 1

    sleep = 0  # The number of the sleep that it is in, if that may become a job.
    repeated_delay = 0  # Of its latest sleeps, none of which has led to a request.
    repeats = 0
    repeated_line = 0
    zero_wait_stretch = -1

    def waiting_line(self) -> int:
        """The innermost line of the main file at which it waits, or 0."""
        raise NotImplementedError
