"""The two ways in which bayesgrade stops. A student's mistake is neither: it is a verdict."""


class UserError(Exception):
    """A bad path, assignment or option. The message names the file, the line and the cause."""


class MarkerFault(Exception):
    """Marking went wrong on our side, so no mark may be read from it."""
