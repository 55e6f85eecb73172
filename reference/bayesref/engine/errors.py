"""Why a question has no answer."""

MEMORY_LIMIT = 4 * 2**30


class QueryError(ValueError):
    """The question does not fit the model. The message can be shown to a user."""


class ImpossibleEvidence(QueryError):
    """The evidence has probability zero."""

    def __init__(self, evidence: str) -> None:
        shown = evidence if len(evidence) <= 200 else f"{evidence[:200]}..."
        super().__init__(f"the evidence {shown} is impossible: it has probability zero")


class NotYetKnown(QueryError):
    """A variable cannot be observed before a decision that it depends on."""


class TooLarge(QueryError):
    """Answering would take `needed` bytes, which is more than allowed. Nothing was computed."""

    def __init__(self, needed: int, limit: int) -> None:
        super().__init__(
            f"this query needs at least {_size(needed)} of memory, and the limit is {_size(limit)}"
        )
        self.needed = needed


def _size(count: int) -> str:
    for power, unit in enumerate(("bytes", "KiB", "MiB", "GiB", "TiB", "PiB")):
        if count < 1000 * 1024**power:
            return f"{count / 1024**power:.3g} {unit}"
    return f"2^{count.bit_length() - 1} bytes"
