"""The two ways in which bayesgrade stops. A student's mistake is neither: it is a verdict."""


class UserError(Exception):
    """A bad path, assignment or option. The message names the file, the line and the cause."""


class NotSealed(UserError):
    """Student code was not run, because this machine cannot keep it from the answers."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return (
            f"student code cannot be confined on this machine: {self.reason}.\n"
            "It could read the answers and other students' work, and change your files, so none "
            "was run. You can:\n"
            "  - mark on Linux, or under WSL 2 on Windows;\n"
            "  - use the Dockerfile that `bayesgrade build` writes (its first lines say how); or\n"
            "  - add --unconfined, if you trust the work as you would your own code."
        )


class MarkerFault(Exception):
    """Marking went wrong on our side, so no mark may be read from it."""
