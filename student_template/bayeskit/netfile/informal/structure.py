"""Lines that give arcs or start a variable: arrows, sentences about parents, and headings."""

import re
from typing import NamedTuple

from bayeskit.netfile.blocks import split_names
from bayeskit.netfile.informal.words import Words
from bayeskit.text.names import QUOTED, unquote

NO_PARENTS = re.compile(
    r"[(\[{]? ?(?:(?:it )?(?:has |is )?(?:an? |the )?"
    r"(?:no parents?|root(?: nodes?)?|roots|parentless)"
    r"|none|nothing|nil|null|empty|n/a|-+|[–—∅]|\\(?:emptyset|varnothing)|(?=[)\]}]))"
    r" ?[)\]}]?(?!\w)",
    re.IGNORECASE,
)
_ARROW = re.compile(r"\s*(<-+|←|-+>|=+>|→)\s*")
_INTRODUCTION = re.compile(
    r"(?:[^:{>→←]{1,50}:|digraph\s*\w*\s*\{|\(?[a-z]\)"
    r"|the (?:only )?(?:arcs?|edges?|structure|network) (?:is|are) )\s*",
    re.IGNORECASE,
)
_NAME = re.compile(rf"{QUOTED}|[^\W\d]\w*(?: \w+){{0,2}}")
_LEAD = re.compile(
    r"(?:\(?[a-z]\) )?(?:(?:the |node |variable |cpt |cpd |tables? |priors? |conditional "
    r"|probability |probabilities |distribution |root |step \d+|add |for |of |on )|[:.] )*",
    re.IGNORECASE,
)
_TRAIL = re.compile(r"(?:'s)?(?: (?:node|table|cpt|cpd|prior|variable))*\b", re.IGNORECASE)
_PARENTS_OF = re.compile(
    r"(?:the )?(?:parents?|pa) ?(?:of (.+?)|[(\[](.+?)[)\]]) ?(?:[:=]|\b(?:are|is)\b:?) ?(.*)", re.I
)
_HAS_PARENTS = re.compile(
    r"(?:(?:has|have|with|whose|its) )?(?:(?:the|an?|one|two|three|four|[1-4]) )?(?:only |single )?"
    r"(?:parents?(?:\(s\))?(?: (?:are|is))? ?[:=,]?|depends? (?:only |directly )?on(?: both)?:?"
    r"|given\b"
    r"|conditioned on|(?:is (?:a |the )?)?child of|(?:is )?caused by)\s*",
    re.IGNORECASE,
)
_GAP = re.compile(r"[\s:,;|(\[–—-]*")


class Heading(NamedTuple):
    names: list[str]
    parents: list[str] | None
    rest: str


def read_arrows(text: str) -> list[tuple[str, str]] | None:
    """The arcs of a line that has nothing else, by the names that it uses.

    >>> read_arrows("Arcs: A, B -> C <- D, C -> E")
    [('A', 'C'), ('B', 'C'), ('D', 'C'), ('C', 'E')]
    """
    if pairs := re.fullmatch(r"(?i)(?:edges|arcs|links)\s*[:=]\s*[\[{]?(\(.*\))[\]}]?", text):
        text = re.sub(r"\(([^(),]+),([^(),]+)\),?", r"\1 -> \2;", pairs[1])
    if not _ARROW.search(re.sub(QUOTED, "", text)):
        return None
    if introduction := _INTRODUCTION.match(text):
        text = text[introduction.end() :]
    arcs = []
    for chain in re.split(r";|\s{2,}(?=\w)(?<![->→←]\s\s)|\.\s", text.rstrip(" .;}")):
        parts = _ARROW.split(chain.strip())
        groups = [split_names(part) for part in parts[::2]]
        if not all(group and all(map(_NAME.fullmatch, group)) for group in groups):
            return None
        for at, arrow in enumerate(parts[1::2]):
            left, right = groups[at], groups[at + 1]
            # Between two arrows, a comma ends one arc and starts the next.
            if (len(left) > 2 and at) or (len(right) > 2 and at + 2 < len(groups)):
                return None
            left = left[-1:] if at else left
            right = right[:1] if at + 2 < len(groups) else right
            sources, targets = (right, left) if arrow[0] in "<←" else (left, right)
            arcs += [(source, target) for source in sources for target in targets]
    return arcs or None


def read_names(text: str, words: Words, shortened: bool = True) -> tuple[list[str], str]:
    """The variables that are listed at the start of a text, and the rest of it."""
    names: list[str] = []
    rest = text
    while found := _NAME.match(rest):
        parts = [found[0]] if found[0][0] == '"' else found[0].split(" ")
        for count in range(len(parts), 0, -1):
            typed = " ".join(parts[:count])
            is_state = words.is_state(typed) or words.starts_state(typed)
            is_short = shortened and typed[0].isupper() and not is_state
            if name := words.variable(unquote(typed)) or (is_short and words.shortened(typed)):
                names.append(name)
                text = rest[len(typed) :]
                break
        else:
            break
        if not (comma := re.match(r"\s*(?:, and|[,;&+/]| and\b)\s*(?![Pp]r?\()", text)):
            break
        rest = text[comma.end() :]
    return names, text


def read_parents(text: str, words: Words) -> tuple[list[str], str] | None:
    """The parents that start a text, which may be none, and the rest of it."""
    if (none := NO_PARENTS.match(text)) and not words.variable(none[0].strip()):
        return [], text[none.end() :]
    names, rest = read_names(text.lstrip("([{ "), words)
    rest = re.sub(r"^\s*(?:only\b)?\s*[)\]}]*", "", rest)
    # A list that goes on with a word that is no variable has not been read.
    goes_on = re.match(r"\s*(?:[,;&/+]|and\b)?\s*[^\W\d]\w*\b(?!\s?[(=:])", rest)
    is_reason = re.match(r",?\s*(?:because|since|as|with|so|and (?:is|are))\b", rest)
    return (names, rest) if names and (is_reason or not goes_on) else None


def read_clause(text: str, words: Words) -> tuple[list[str], str] | None:
    """The parents and the rest of a text such as `depends on A and B` or `no parents`."""
    if NO_PARENTS.match(text) and re.match(r"[^,;:]*(?:parent|root)", text, re.IGNORECASE):
        return read_parents(text, words)
    if last := re.match(r"(?i)(?:it )?has (.{1,200}?) as (?:its )?(?:only )?parents?\b", text):
        names, rest = read_names(last[1], words)
        return (names, text[last.end() :]) if names and not rest else None
    text = re.sub(r"(?i)^it (?=has|depends)", "", text)
    clause = _HAS_PARENTS.match(text)
    found = read_parents(text[clause.end() :], words) if clause else None
    # "Given A, the chance is 0.8" is a row.
    is_row = found and text[:5].lower() == "given" and re.match(r",? (?:it|the)\b", found[1])
    return None if is_row else found


def read_heading(text: str, words: Words, lists_parents: bool = False) -> Heading | None:
    """A line that starts with the name of a variable, such as `CPT for A (parents: B, C):`.

    With `lists_parents`, it is a row of a list that gives each variable's parents.
    """
    is_row, text = text.startswith("|"), text.strip("| \t")
    if found := _PARENTS_OF.fullmatch(text):
        text = f"{found[1] or found[2]} parents: {found[3]}"
    if roots := re.fullmatch(r"(?i)(?:roots?(?: nodes?)?|no parents)\s*:\s*(.+)", text):
        text = f"{roots[1].rstrip('.')}: no parents"
    names, rest = read_names(text, words)
    if not names:
        names, rest = read_names(text[_LEAD.match(text).end() :], words)  # type: ignore[union-attr]
    if not names:
        return None
    trail = _TRAIL.match(rest)
    rest = rest[trail.end() :] if trail else rest
    after = re.sub(r"^(?:have|are)\b", "has", rest[_GAP.match(rest).end() :])  # type: ignore[union-attr]
    is_bar = re.fullmatch(r"\s*\|[^|\d]*", rest) and not re.search(r"\bP(?:\(|r?$)|(?i:prob)", rest)
    parents = read_clause(after, words)
    if not parents and ((is_bar and not is_row) or lists_parents):
        parents = read_parents(after or "none", words)
    if parents:
        return Heading(names, parents[0], parents[1].lstrip(" \t,;:.|)]-–—"))
    return Heading(names, None, rest.strip())
