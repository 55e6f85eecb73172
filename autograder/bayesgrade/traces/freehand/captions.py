"""Reads the words around a table: which operation they name, and which factors."""

import re
from collections.abc import Container
from itertools import pairwise
from typing import NamedTuple

from bayesgrade.traces.freehand.rows import SETTING, STATE, WORD
from bayesgrade.traces.printouts import RESULT, Operation, named_operations
from bayesgrade.traces.tables import Line, read_state

_CHARACTERS = str.maketrans(
    dict(zip("₀₁₂₃₄₅₆₇₈₉∑⟨⟩〈〉′’∣−\xa0", "0123456789Σ<><>''|- ", strict=True))
    | dict.fromkeys("→⇒⟶⟹↦", "->")
    | {"←": "=", "`": "", "$": ""}
)
_COMMANDS = frozendict(
    sum="Σ", Sigma="Σ", prod="∏", times="×", cdot="×", mid="|", alpha="α", neg="¬", lnot="¬",
    langle="<", rangle=">", approx="≈", to="->", rightarrow="->", Rightarrow="->", propto="∝",
    phi="φ", varphi="φ", psi="ψ", tau="τ", left="", right="", quad=" ",
)  # fmt: skip
_REWRITES = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        (r"\\(?:text|mathrm|mathbf|mathit|textbf|operatorname)\{([^{}]*)\}", r"\1"),
        (r"\\[,;!()\[\]]|\\\\$|\*\*(?![-\d])|^#+ ", " "),
        (r"_\{(\w+)\}", r"_\1"),
        (r"&=|:=", "="),
        (r"=+>|--+>", "->"),
        (r"^\s*(?:[-*•] |(?i:step) ?\d+[a-z]?\b[.:)]? ?-? ?|\(?\d{1,2}[.)] (?=[^\d\s]))+", ""),
    )
]

_NUMBERED = r"(?:[fgFφϕΦψτ]|[hmt]|(?i:factor|table) ?|phi|psi|tau)_?\d+[a-z]?'*|[fgφϕψτ]_\w+'*"
_NAME = re.compile(
    rf"(?<![^\W_])(?:(?P<word>{WORD}'*)(?:(?<=\b[Pf]) |(?<=\d) )?"
    rf"\((?P<scope>(?:[\w\s,|=¬~!+∧&;.-]*+))\)|(?P<bare>{_NUMBERED})(?![\w'])|(?P<other>{WORD}))"
)
_SUM = re.compile(
    r"\b[Aa]dd(?:ing|ed)? (?:up|out|over)|"
    r"Σ|(?i:(?<![a-z])sum[_(\[{]|\bsum\b(?! *(?:=|is\b|of\b|to\b|:)))"
)
_PRODUCT = re.compile(r"[∏Π⊗⋈]|§\s*(?:[*×·⋅.x]|times)?\s*[(\[]?§|\b[Cc]ombin|\b[Tt]imes\b")
_DIVISION = re.compile(r"α|\balpha\b|\b[Dd]ivid|§\s*/|\b1 ?/ ?Z\b|\bnorm\b")
_OBSERVING = re.compile(r"\b(?:evidence|observ|set(?:ting)?\b|fix|instantiat|plug|reduc)", re.I)
_GIVES = re.compile(
    r"(?:->|\b(?:giv(?:es?|ing)(?: us)?|get(?:ting)?|yield(?:s|ing)?|obtain(?:ing)?|leav(?:es|ing)"
    r"|produc(?:es?|ing)|becomes|into|as|call(?:ed| it| this)|mak(?:es?|ing)|creat(?:es?|ing)|form"
    r"|result(?:s in|ing in| is)?))(?: (?:the|a|new|factor))*[\s:=]*$",
    re.I,
)
_PLAIN_WORDS = re.compile(
    r"(?:restrict|multipl|sum|normali|marginali|eliminat|giv|product)\w*|out|from|over|and|by|to"
    r"|at|with|of|x|times|get|true|false|t|f|α|σ\w*|alpha",
    re.I,
)
_LISTS_INPUTS = re.compile(r"(?:inputs?|from|using)\b", re.IGNORECASE)
_DEFINITION = re.compile(rf"({WORD})(?:\([^()]*\))? ?= ?(?!{STATE})[^\d\s.]")
_ORDER = re.compile(
    r"[<\[(] ?(?:\w+ ?= ?)?(?:(t|true)|f|false) ?, ?(?:\w+ ?= ?)?(?:t|true|f|false) ?[>\])]"
    r"|\b(?:(true)|false) (?:comes )?first|[<\[] ?\w+ ?= ?(?:(1)|0), ?\w+ ?= ?[01] ?[>\]]",
    re.IGNORECASE,
)
CONSTANTS = re.compile(r"(?i)\b(?:constants?|scalars?|cancels?|dropped|just (?:a )?numbers?)\b")
_ALIAS = ("=", ":", "is", "", "-")
_NOT_NAMES = re.compile(r"(?i:sum\w*|norm|alpha|array|α)|Σ\w*")


class Name(NamedTuple):
    """A factor as it is referred to: `f3`, `f3(A, B)`, `f(A, B=1)` or `P(A | B)`."""

    text: str
    key: str
    """The same for every mention of one factor. Empty if its name is only a letter."""
    scope: tuple[str, ...] | None = None
    fixed: tuple[str, ...] = ()
    """The variables of `scope` that are given a value."""

    @property
    def is_probability(self) -> bool:
        return self.key.startswith("p(")

    @property
    def free(self) -> tuple[str, ...] | None:
        """The variables of its table. Those of `P(A | b, e)` leave out the lower-case ones."""
        if self.scope is None:
            return None
        free = [name for name in self.scope if name not in self.fixed]
        if not all(map(str.islower, free)):
            free = [name for name in free if not name.islower()]
        return tuple(free)


class Caption(NamedTuple):
    line: Line
    operations: tuple[Operation, ...] = ()
    inputs: tuple[Name, ...] = ()
    result: Name | None = None
    aliases: tuple[tuple[Name, Name], ...] = ()
    """Each `f1 = P(A)` of a line that lists the starting tables."""
    settings: tuple[tuple[str, int], ...] = ()
    is_marker: bool = False
    """Whether it says that the result comes next."""
    is_title: bool = False
    """Whether it only mentions the evidence, with no word for restricting."""
    is_prose: bool = False
    """Whether it has other words, which may say that a factor is not an input."""
    is_nested: bool = False
    """Whether it is a formula with factors outside a sum."""
    ends_in_label: bool = False
    """Whether its last name comes after a colon, and so may be the result's."""


def tidied(text: str) -> str:
    r"""A line without its Markdown, LaTeX, bullet or step number.

    >>> tidied(r"**Step 2:** $f_{3}(A) = \sum_{B} f₂(A, B)$")
    'f_3(A) = Σ_B f2(A, B)'
    """
    text = text.translate(_CHARACTERS)
    text = re.sub(r"\\([A-Za-z]+)", lambda found: _COMMANDS.get(found[1], found[0]), text)
    for pattern, plain in _REWRITES:
        text = pattern.sub(plain, text)
    return text.strip()


def defined_name(text: str) -> str:
    """The `joint` of `joint = f1 * f2`, which later lines may use as a factor's name."""
    found = _DEFINITION.match(text)
    if not found or named_operations(found[1]) or _NOT_NAMES.fullmatch(found[1]):
        return ""
    return "" if found[1].lower() in ("f", "p", "pr", "z", "total", "order", "e") else found[1]


def only_constants(text: str) -> bool:
    """Whether a line calls its numbers constants, and has at most one for each prior it names.

    >>> only_constants("P(A) and P(B) give the constants 0.2 and 0.3")
    True
    """
    priors = re.findall(rf"\bP\(({WORD})(?: ?= ?\w+)?\)|\bpriors? (?:of|for|on) ({WORD})", text)
    names = {each for found in priors for each in found if each}
    if re.search(r"\bpriors\b", text):
        names |= set(re.findall(r"\b[A-Z]+\b(?!\()", text))
    numbers = re.findall(r"(?<![\d./])(?:\d*\.\d+|\d+/\d+)(?![\d.]* ?[=≈] ?[\d.])", text)
    return bool(CONSTANTS.search(text)) and "|" not in text and len(numbers) <= len(names)


def stated_orders(texts: list[str]) -> set[bool]:
    """For each remark on the order of a vector's numbers, whether it puts true first."""
    return {any(found.groups()) for text in texts for found in _ORDER.finditer(text)}


def in_order(operations: tuple[Operation, ...]) -> tuple[Operation, ...]:
    """The first operation decides how a step is checked."""
    ranks = ("normalize", "multiply", "sumout", "restrict")
    return tuple(sorted(operations, key=ranks.index))


def make_name(word: str, scope: str | None) -> Name:
    key = re.sub(r"^(?:factor|table)|^phi", "f", re.sub("[_ ]", "", word.lower()))
    if scope is None:
        return Name(word, key)
    items = re.findall(rf"([-+¬~!]?)({WORD})( ?=+ ?\w+)?", re.sub(r"\b(?:and|not)\b", "", scope))
    items = [item for item in items if item[1] not in ("e", "evidence")] or items
    if key in ("p", "pr", "prob"):
        key = f"p({''.join(scope.lower().split())})"
    elif len(key) == 1:
        key = ""
    fixed = tuple(name for sign, name, value in items if sign or value)
    return Name(f"{word}({scope})", key, tuple(name for _, name, _ in items), fixed)


def read_caption(line: Line, own_names: Container[str] = ()) -> Caption:
    """The line has been tidied, and any table has been cut from its end.

    >>> caption = read_caption(Line(1, "Sum B out of f2 * P(B) to get f3(A)"))
    >>> caption.operations, [name.text for name in caption.inputs], caption.result.text
    (('sumout', 'multiply'), ['f2', 'P(B)'], 'f3(A)')
    """
    text = line.text
    names, gaps = _names(text, own_names)
    words = "§".join(gaps)
    operations = list(named_operations(words))
    for operation, pattern in (("sumout", _SUM), ("multiply", _PRODUCT), ("normalize", _DIVISION)):
        if operation not in operations and pattern.search(words):
            operations += named_operations(operation)
    is_title = not operations and bool(_OBSERVING.search(words))
    if is_title:
        operations.append("restrict")
    settings = tuple((name.lower(), read_state(x) or 0) for name, x in SETTING.findall(text))
    aliases = tuple(
        (left, right)
        for (left, right), gap in zip(pairwise(names), gaps[1:], strict=False)
        if right.is_probability and not left.is_probability and gap.strip(" \t|") in _ALIAS
    )
    if len(aliases) > 1 and 2 * len(aliases) == len(names):
        return Caption(line, aliases=aliases, settings=settings)
    is_marker = bool(RESULT.match(text)) or text.startswith(("=", "->"))
    has_operation = bool(operations) and not is_title
    at = None if _LISTS_INPUTS.match(text) else _result_at(names, gaps, has_operation)
    result = None if at is None else names[at]
    inputs = [name for index, name in enumerate(names) if index != at]
    if at is not None and "=" in gaps[at + 1] and names[at + 1 :]:
        inputs = _formula(names[at + 1 :], gaps[at + 2 :])
    known = {name.lower() for each in names for name in each.scope or ()}
    others = re.findall(WORD, re.sub(rf"{WORD} ?=+ ?{STATE}", "", words))
    formula = re.split(r"[=:]|->", words.removesuffix("=").strip())
    return Caption(
        line,
        tuple(operations),
        tuple({name.key or index: name for index, name in enumerate(inputs)}.values()),
        result,
        settings=settings,
        is_marker=is_marker,
        is_title=is_title,
        # `Multiply by f2` leaves out its first input.
        is_prose=gaps[0].lower().endswith(("by ", "with "))
        or not all(
            _PLAIN_WORDS.fullmatch(word) or word.lower() in known or word.isupper()
            for word in others
        ),
        is_nested=any(re.search(r"§[\s*×·x(\[]*(?:Σ|(?i:sum_))", part) for part in formula),
        ends_in_label=bool(names) and gaps[-2].rstrip().endswith(":"),
    )


def _names(text: str, own_names: Container[str]) -> tuple[list[Name], list[str]]:
    """The names in a line, and the text before, between and after them."""
    names, gaps, start, at = [], [], 0, 0
    while found := _NAME.search(text, at):
        word, scope = found["word"], found["scope"]
        if found["other"] and found["other"] not in own_names:
            at = found.end()
            continue
        if word and (
            _NOT_NAMES.fullmatch(word)
            or named_operations(word)
            or (
                re.search(rf"\d\.\d|\b(?:{_NUMBERED})\b(?![,|])", scope)
                and not re.fullmatch(r"[A-Z]\w*", scope.rpartition(",")[2].strip())
            )
        ):
            at = found.end("word")
            continue
        if word and found[0][len(word)] == " " and re.search(r"[a-z]{2,} [a-z]", scope):
            scope = None  # The brackets hold a remark.
        end = found.end() if scope is not None or not word else found.end("word")
        names.append(make_name(word or found[0], scope))
        gaps.append(text[start : found.start()])
        start = at = end
    return names, [*gaps, text[start:]]


def _result_at(names: list[Name], gaps: list[str], has_operation: bool) -> int | None:
    for at in range(len(names)):
        before, after = gaps[at], gaps[at + 1].strip()
        if _GIVES.search(before):
            return at
        is_operand = at > 0 and not re.search(r"[:,;.]|\b(?:so|then)\b", before)
        if re.match(r"[=≈∝]|<-|from\b|is\b", after) and not is_operand:
            # `sum_B f2 = f3` and `P(A) = f1` give the new name last.
            is_last = at + 2 == len(names) and after == "=" and not gaps[-1].strip(" :.")
            is_input = (has_operation and ":" not in before) or names[at].is_probability
            if is_last and is_input and not names[-1].is_probability:
                return at + 1
            if after[0] in "=≈∝<" and (after != "=" or names[at + 1 :] or not has_operation):
                return at
            if not has_operation or not before.strip():
                return at
    if len(names) > 1 and gaps[-2].strip().endswith("="):
        return len(names) - 1
    if len(names) == 1 and not has_operation:
        return 0
    if names and not gaps[0].strip(" |") and re.match(r"\s*[:|(,]|\s+-\s", gaps[1]):
        is_list = len(names) > 1 and gaps[1].strip() == ","
        return None if is_list else 0
    return None


def _formula(names: list[Name], gaps: list[str]) -> list[Name]:
    """The inputs of `= f1 * f2 = P(A) * P(B)`, which are written twice."""
    ends = (at for at, gap in enumerate(gaps) if re.match(r"[\s)\]]*=", gap))
    return names[: next(ends, len(names)) + 1]
