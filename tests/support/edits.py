"""Change a text for a test, and fail if there was nothing to change."""


def replaced(text, *edits):
    """`edits` are old and new texts in turn. Every place where an old text stands is replaced."""
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert old in text, f"the text to edit has no {old!r}"
        text = text.replace(old, new)
    return text
