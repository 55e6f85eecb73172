"""Which variables a sentence is about, and sentences that stand for a heading."""

import re

from bayeskit.netfile.informal.remarks import corrects
from bayeskit.netfile.informal.statements import has_value
from bayeskit.netfile.informal.structure import read_clause, read_heading, read_names
from bayeskit.netfile.informal.words import Words
from bayeskit.netfile.writer import quote

_LONGEST = 2_000
_END = re.compile(r"(?<=[\w%)])(?<!\bprob)(?<!\.\w)(?<!approx)\. +(?=[A-Z])|(?<=\.\d)\. +(?=[A-Z])")
_IF = r"(?:iff?|when(?:ever)?|exactly when|unless|given)\b"
_PREDICATE = re.compile(
    rf" (?:each )?(?:is|are|=) (?:each )?((?:an? )?(\w+)(?:(?:,|,? or|,? and) \w+){{0,9}}"
    rf" (?:with (?:an? )?(?:prob|chance|[\d.])|[\d.]+% of the time|{_IF}).*)"
    r"| (?:each )?(?:has|have) ((?:an? )?(?:prior )?(?:probability|prior|chance)(?: of)? [\d.].*)",
    re.IGNORECASE,
)
_CHANCE_OF = re.compile(
    r"\b(?:probability|chance|prior) (?:of|that) (\w+)(?:(?: is | being | ?= ?)\w+)? is [\d.]"
    r"|[\d%] (?:probability|chance) (?:of|that) (\w+)"
    r"|(?:,|\bthen) (\w+) is \w+ with (?:an? )?(?:prob|chance)",
    re.IGNORECASE,
)
_STARTS_CASE = re.compile(
    rf"(?:it (?:is|has) |{_IF} |(?:the |its )?(?:prior )?(?:probability|chance) |there is )", re.I
)
_PARENT_OF = re.compile(r"(.+) (?:is|are) the (?:only |two )?parents? of (\w+)\.?", re.IGNORECASE)
_PRIOR = re.compile(r"(\w+)(?:: | ?= ?| \(?)(\d*[./]\d+(?:/\d+)?%?|\d+%)\)?")
_FOR_EACH = re.compile(
    r"(?i)for (?:(?:each|every|all) )?(?:\w+ )?(\w) (?:in|∈) \{(.+)\}[:,]? ?(.*)"
)
_GATE = re.compile(
    r"(?i)(\w+) is (?:the|an?) (?:deterministic |logical )*(or|and)(?: gate)? of (.+?)\.?"
)
_USED_FOR = re.compile(r"(?i)^(?:the same|this|one) (?:table|cpt) (?:is used for|applies to) ")
_INTRODUCTION = re.compile(r"(?:[^\W\d]+ ){1,6}?\(?(?=\w+(?:,| and) )")
_GROUP = re.compile(r"\b(?:tables?|cpts?|priors?|each of|shared?)\b|^(?:the |all )*\w+s \(?$", re.I)
_OTHER_USE = re.compile(
    r"\b(?:given|on|parents?|causes|inputs|columns|rows|variables|nodes|not?|but|than|as|from|if"
    r"|when|to|with|without|over|depends|is|has|uses|needs|versus|vs|besides|excluding|says)\b",
    re.IGNORECASE,
)
_SHARING = re.compile(
    r"\)?(?: (?:all|each|both))? (?:shares?|uses?|have|has|gets?) (?:this|one|the(?: following)?)"
    r"(?: same)? (?:table|cpt|prior|distribution)(?: below)?(?=[:.]|$| as )",
    re.IGNORECASE,
)


def split_sentences(text: str, words: Words) -> list[str]:
    """The sentences of a line, if one of them gives parents or a table. Otherwise the line."""
    if len(text) > _LONGEST:
        return [text]
    parts = [as_heading(part, words) for part in _END.split(text)]

    def says_something(part: str) -> bool:
        heading = read_heading(part, words)
        has_parents = (heading and heading.parents is not None) or read_clause(part, words)
        is_row = re.match(r"(?i)(?:if|when) .*\d", part) or has_value(part)
        return bool(has_parents or is_row or about(part, words))

    return parts if len(parts) == 1 or any(map(says_something, parts)) else [text]


def as_priors(text: str, words: Words, has_heading: bool) -> list[str]:
    """The statements of `Priors: A 0.1, B 0.2`. Under a heading, such a list may be weights."""
    lead = re.match(r"(?i)(?:the )?(?:priors?|roots?|root nodes)(?: are)?:? ", text)
    parts = re.split(r",? and |[,;] ", text[lead.end() if lead else 0 :].rstrip("."))
    pairs = [found for part in parts if (found := _PRIOR.fullmatch(part))]
    is_list = 1 < len(pairs) == len(parts) and all(words.variable(each[1]) for each in pairs)
    if not is_list or (has_heading and not lead):
        return []
    return [f"P({each[1]}) = {each[2]}" for each in pairs]


def as_heading(text: str, words: Words) -> str:
    """A sentence that introduces variables, with their names first. Any other is unchanged."""
    if gate := _GATE.fullmatch(text):
        names, rest = read_names(gate[3], words)
        if len(names) > 1 and not rest and words.variable(gate[1]):
            return f"{gate[1]} = {f' {gate[2].lower()} '.join(names)}"
    text = _USED_FOR.sub("Table for ", text)
    if each := _FOR_EACH.fullmatch(text):
        names, rest = read_names(each[2], words, shortened=False)
        if names and not rest:
            return f"{each[2]}: {re.sub(rf'(?<=\(){each[1]} ?= ?', '', each[3])}".strip()
    if found := _PARENT_OF.fullmatch(text):
        parents, rest = read_names(found[1], words)
        if parents and not rest and words.variable(found[2]):
            return f"{found[2]} has parents {found[1]}"
    lead = None if read_names(text, words, shortened=False)[0] else _INTRODUCTION.match(text)
    before = lead[0] if lead else ""
    names, rest = read_names(text[len(before) :], words, shortened=False)
    if not names or _OTHER_USE.search(before) or corrects(before):
        return text
    if before and (len(names) < 2 or any(map(words.variable, re.findall(r"\w\w+", before)))):
        return text
    listed = ", ".join(map(quote, names))
    if sharing := _SHARING.match(rest):
        rest = rest[sharing.end() :].lstrip(":.")
        return f"{listed}: same{rest}" if rest.startswith(" as ") else f"{listed}:{rest}"
    rest = rest.removeprefix(")") if before.endswith("(") else rest
    has_parents = read_clause(re.sub(r"^have", "has", rest.strip()), words)
    is_about_all = rest[:1] in ("", ":") or has_parents or _PREDICATE.match(rest)
    return f"{listed}{rest}" if _GROUP.search(before) and is_about_all else text


def about(text: str, words: Words) -> tuple[list[str], str] | None:
    """The variables whose table a sentence gives, and the sentence as it holds for each."""
    names, rest = read_names(text, words)
    if names and (said := predicate(rest, words)):
        return names, said
    found = _CHANCE_OF.search(text) if _STARTS_CASE.match(text) else None
    name = found and words.variable(found[1] or found[2] or found[3])
    return ([name], text) if name else None


def predicate(text: str, words: Words) -> str | None:
    """`are true with probability 0.2` as a sentence that starts with `it`."""
    found = _PREDICATE.fullmatch(text)
    if found and found[3]:
        return f"it has {found[3]}"
    return f"it is {found[1]}" if found and words.is_state(found[2]) else None


def is_case(text: str) -> bool:
    """Whether the words start as a sentence that gives part of a table does."""
    return bool(_STARTS_CASE.match(text) or re.match(rf"(?i)[\w.%]+ (?:{_IF}|with prob)", text))


def conditions_in(text: str, words: Words) -> list[str]:
    """The variables that a sentence about a table makes its numbers depend on."""
    found = re.search(rf"(?i)\b{_IF}(.*)", text) if is_case(text) else None
    typed = re.findall(r"\b(?!a\b)\w+", found[1]) if found else []
    return [name for word in typed if (name := words.variable(word))]
