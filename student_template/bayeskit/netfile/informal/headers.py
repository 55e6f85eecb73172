"""What the lines above the rows say about them: captions, headers and the labels of sections."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from bayeskit.netfile.informal.labels import Label
from bayeskit.netfile.informal.words import Words
from bayeskit.netfile.rows import Family
from bayeskit.netfile.writer import quote
from bayeskit.text.names import find_state, true_state

type Column = tuple[Label, ...] | None
"""The labels that hold for each number of a column. A column of totals is None."""

_PROPER_NUMBER = re.compile(r"[.,/%]\d|\d%|[¼-¾]")
_OPENS_SECTION = re.compile(r"(?:if|when|given|for|case|with|in)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Header:
    labels: tuple[str, ...] = ()
    """The variable of each column of states."""
    columns: tuple[Column, ...] = ()
    across: str | None = None
    """The variable whose states head the columns, if a corner such as `A \\ B` names it."""
    order: tuple[str, ...] = ()
    """The parents as a caption such as `P(A | B, C)` lists them."""
    own: Label | None = None
    """The state that a caption such as `P(not A | B)` says the numbers are for."""
    has_notes: bool = False
    is_numbered: bool = False
    """Whether each row starts with its number."""


def is_section(text: str, labels: Sequence[Label], family: Family) -> bool:
    """Whether a line of labels, such as `When Rain=1:`, holds for the rows below it."""
    named = [each.variable for each in labels if each.variable]
    if not labels or len(set(named)) < len(named) or not set(named) <= family.parents.keys():
        return False
    if any(each.kind not in ("state", "name") or each.is_digit for each in labels):
        return False
    opens = bool(_OPENS_SECTION.match(text))
    if any(each.is_bare for each in labels) and not opens:
        return False
    return text.endswith(":") or len(named) == len(labels) or len(labels) == 1


def is_header(text: str, labels: Sequence[Label], below: str, has_rows: bool) -> bool:
    """Whether a line of nothing but labels is a header, and not a row such as `T F 1`."""
    if not labels or any(each.kind in ("any", "dash", "else") for each in labels[1:-1]):
        return False
    last = labels[-1]
    if not last.variable and last.spans and re.search(r"[=:→>]\s*\S+$", text):
        return False
    if re.search(r"->|=>|→|\b(?:if|when|otherwise|else)\b", text, re.IGNORECASE):
        return False
    has_value = any(each.kind in ("value", "call") for each in labels)
    has_name = any(each.is_bare for each in labels)
    if last.is_digit:
        states = [each.spans[0][0] for each in labels if not each.variable and each.spans]
        if has_value or len(set(states)) < 2 or not all(map(str.isdigit, states)):
            return False
        return has_name or (
            not has_rows and len(_PROPER_NUMBER.findall(below)) >= len(states) == len(set(states))
        )
    if has_value or has_name:
        return True
    return not has_rows and bool(re.search(r"\d\W*$", below))


def may_be_header(text: str, header: Header | None, family: Family, words: Words) -> bool:
    """Whether a line that was not understood may say what the columns below it are."""
    if re.search(r"\bp[(\[]|probab|chance|(?<!more |less )likel|%", text, re.IGNORECASE):
        return not header or () in header.columns
    typed = re.findall(r"\w+", text)
    last = {find_state(word, family.states) for word in typed[-2:]}
    if len(last - {None}) == 2 and not (header and header.columns):
        return True
    is_sentence = len(typed) > len(family.parents) + 3 and "," not in text
    is_named = any(words.variable(word) in family.parents for word in typed)
    is_cells = bool(re.search(r"\w(?:\s\s|\t|\s*\|)\s*\w", text))
    return not (header and header.labels) and (is_cells or (is_named and not is_sentence))


def with_parents(text: str, family: Family, words: Words) -> str | None:
    """A header such as `Mother Father Low High`, with the parents' names for its first cells."""
    rest = re.sub(r"(?i)\b(parent) (\w)\b", r"\1\2", text)
    rest = re.sub(r"(?i)\b(first|second|other) (parent)\b", r"\2_\1", rest)
    for states in family.parents.values():
        if not (cell := re.match(r"[\s|,]*([^\W\d]\w*+)(?!\()", rest)):
            return None
        # Above true and false, an unknown word may be the opposite of the parent.
        is_unclear = true_state(states) is not None and not re.match(r"(?i)parent", cell[1])
        is_known = words.variable(cell[1]) or words.named(cell[1]) in family.parents
        if is_unclear or is_known or words.is_state(cell[1]):
            return None
        rest = rest[cell.end() :]
    rest = re.sub(r"(?i)\b(?:child|offspring)\b", lambda _: quote(family.name), rest)
    rest = re.sub(r"\((\w+) ?= ?", lambda it: it[0] if words.named(it[1]) else "(", rest)
    has_columns = family.parents and re.search(r"\w", rest)
    return "  ".join([*map(quote, family.parents), rest]) if has_columns else None


def read_header(labels: Sequence[Label], family: Family) -> Header | None:
    inner = [each for label in labels for each in (label, *label.given)]
    # Beside `not Rain`, a plain `Rain` means that it is true.
    negated = {each.variable for each in inner if each.kind == "name" and each.negated}
    header = Header()
    for before, label in pairwise([Label("note"), *labels]):
        name = label.variable
        if before.kind == label.kind == "value":
            continue
        if label.kind == "call":
            given = [each for each in label.given if not each.is_bare or each.variable in negated]
            asked = [replace(each, variable=each.variable or family.name) for each in label.asked]
            order = tuple(each.variable for each in label.given if each.is_bare and each.variable)
            if len(asked) != 1 or asked[0].variable != family.name:
                return None
            column = (*(each for each in asked if not each.is_bare), *given)
            header = replace(header, columns=(*header.columns, column), order=order)
        elif label.kind == "note":
            header = replace(header, has_notes=True)
        elif label.kind in ("value", "total"):
            header = replace(
                header, columns=(*header.columns, () if label.kind == "value" else None)
            )
        elif label.kind not in ("name", "state") or header.has_notes:
            return None
        elif not label.is_bare or (name in negated and _is_column(label, labels)):
            # In "probability of no rain", the two labels are one heading.
            columns = header.columns[:-1] if header.columns[-1:] == ((),) else header.columns
            header = replace(header, columns=(*columns, (label,)))
        elif label.joiner in ("\\", "/") and header.labels and not header.columns:
            header = replace(header, across=name)
        elif name and not header.columns:
            header = replace(header, labels=(*header.labels, name))
        elif name and header.columns == ((),) and (name == family.name or not header.labels):
            # "Probability of A given B and C"
            header = replace(header, order=(*header.order, name) if name != family.name else ())
        else:
            return None
    family_names = {family.name, *family.parents}
    if not {*header.labels, *header.order, header.across or family.name} <= family_names:
        return None
    return _finished(header, family) if len(set(header.labels)) == len(header.labels) else None


def combined(upper: Header, lower: Header, family: Family) -> Header | None:
    """The header that two lines make, when no row is between them."""
    many, few = len(lower.columns), len(upper.columns)
    if few > 1 and many > 1:
        if many % few or len(upper.labels) > 1 or len(lower.labels) > 1:
            return None
        above, below = _named(upper), _named(lower)
        columns = [
            None if own is None else (*(above[at * few // many] or ()), *own)
            for at, own in enumerate(below)
        ]
        return replace(upper, labels=(), columns=tuple(columns))
    if few > 1:
        return replace(upper, labels=lower.labels) if not upper.labels and not many else None
    return replace(
        lower,
        labels=lower.labels or tuple(name for name in upper.labels if name != family.name),
        order=lower.order or upper.order,
        own=lower.own or upper.own,
        across=lower.across or upper.across,
    )


def _is_column(label: Label, labels: Sequence[Label]) -> bool:
    """In `Rain Rain ¬Rain`, only the last plain name heads a column of numbers."""
    return [each for each in labels if each.is_bare and each.variable == label.variable][
        -1
    ] is label


def _finished(header: Header, family: Family) -> Header | None:
    if not header.columns and header.labels[-1:] == (family.name,):
        return replace(header, labels=header.labels[:-1])
    column = header.columns[0] if len(header.columns) == 1 and not header.labels else None
    if column is not None and all(each.variable == family.name for each in column):
        return replace(header, columns=(), own=column[0] if column else None)
    first, *rest = header.columns or [None]
    is_corner = first is not None and all(each.variable == family.name for each in first)
    is_about_parents = all(it and it[0].variable in family.parents for it in rest)
    if first is not None and is_corner and len(rest) > 1 and is_about_parents:
        return replace(header, columns=tuple(rest), own=first[0] if first else None)
    if header.columns.count(()) == 1 < len(header.columns) and None not in header.columns:
        # In `A  P(A)  P(not A)`, the plain heading is for true.
        true = (Label("name", family.name),)
        return replace(header, columns=tuple(each or true for each in header.columns))
    return header


def _named(header: Header) -> list[Column]:
    """The columns of a line such as `Rain T T F F`, each with the variable that starts the line."""
    name = header.labels[0] if header.labels else None
    return [
        column and tuple(replace(each, variable=each.variable or name) for each in column)
        for column in header.columns
    ]
