"""The errors that stop bayesgrade. A student's mistake is not one: it gives a verdict."""


class UserError(Exception):
    """A bad path, assignment or option. The message names the file, the line and the cause."""


class NotSealed(UserError):
    """Student code was not run, because this machine cannot stop it from reading the answers."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return (
            f"student code cannot be confined on this machine: {self.reason}.\n"
            "It could read the answers and other students' work, and change your files, so it "
            "was not run. You can:\n"
            "  - mark on Linux, or under WSL 2 on Windows;\n"
            "  - use the Dockerfile that `bayesgrade build` writes (its first lines say how); or\n"
            "  - add --unconfined, if you trust this code as much as your own."
        )


class MarkerFault(Exception):
    """The autograder itself failed, so there is no mark."""
