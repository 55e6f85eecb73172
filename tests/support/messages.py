"""Checks that a message has the names and values that it needs, however it is worded."""

import re


def missing(message, *facts):
    """The facts that the message lacks. A fact does not count inside a longer word or number."""
    return [
        fact
        for fact in map(str, facts)
        if not re.search(rf"(?<!\w){re.escape(fact)}(?!\w|\.\d)", message)
    ]
