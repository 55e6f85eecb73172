"""One of a question's options, by its text or its letter, alone or in a sentence."""

import re
from collections.abc import Sequence
from string import ascii_lowercase

from bayesgrade.questions.answers import Hedged, Unreadable
from bayesgrade.questions.answers.text import NEGATION, words_of
from bayesgrade.questions.answers.verdicts import read_verdict
from bayeskit.text.expression import quote
from bayeskit.text.names import find_state, true_state, unquote

YES_NO = ("yes", "no")

_CLAUSES = re.compile(
    r"[,;:!?\n(/)=—]|\.(?= |$)| [-–] |(?<!thing)(?<!all) (?=(?:but|so|though|although)\b)"
)
_REASON = re.compile(r"\b(?:because|since|as (?!an?\b))[^.;\n]*?(?=[.;\n]|, so |$)", re.I)
_REJECTS = re.compile(
    rf"{NEGATION.pattern}|\b(?:than|instead|over|unlike|beats|vs|versus)\b|>", re.I
)
_AGAINST = re.compile(
    r"\b(?:worse|worst|wrong|bad|avoid\w*|reject\w*|unless|(?:\w+thing|all) but"
    r"|lower|lowest|less|poor\w*"
    r"|costs? more|more (?:costly|expensive)|(?:is|are|was) (?:not|never)"
    r"|isn't|rules? out|ruled out)\b|<",
    re.I,
)
_COMMON = frozenset(("a", "an", "and", "or", "not", "no", "the", "with", "of", "in", "is", "to"))
_AROUND = re.compile(
    r"(?:(?:it is|it's|answer is|option|choice|the|an?|logical|boolean|deterministic|inclusive"
    r"|plain|simple"
    r"|(?:i|we)(?:'d| would| will)? (?:choose|chose|pick|select|say|think|go with)) )*"
    r"(.*?)(?: (?:gate|function))?$",
    re.I | re.S,
)
"""Words around an option that leave its meaning alone, as `noisy` or `not` would not."""
_LETTERED = re.compile(r"\b[Oo]ption (?!a (?!is\b)\w)\(?([A-Za-z])\b\)?(?! or\b| and\b|/)")


def letters(options: Sequence[str]) -> str:
    """The letters that may stand for the options: none, if one could be taken for an option."""
    short = options == YES_NO or any(len(option) == 1 for option in options)
    return "" if short or len(options) > len(ascii_lowercase) else ascii_lowercase[: len(options)]


def find_option(text: str, options: Sequence[str]) -> int | None:
    """The option that all of the text spells."""
    word = unquote(text.strip(" .!"))
    for spelling in (word, _AROUND.sub(r"\1", word[:200], count=1)):
        if (found := find_state(spelling, options)) is not None:
            return found
        if lettered := re.fullmatch(r"\(?([a-z])\)?", spelling.casefold()):
            return at if (at := letters(options).find(lettered[1])) >= 0 else None
    forms = [at for at, each in enumerate(options) if re.fullmatch(_spellings(each), word, re.I)]
    return forms[0] if len(forms) == 1 else None


def names_option(text: str, options: Sequence[str]) -> bool:
    return find_option(text, options) is not None or bool(_marked(text, options)[1])


def read_option(text: str, options: Sequence[str]) -> int:
    """The one option that the text chooses. It may explain, and turn other options down.

    >>> read_option("No, since there is a path", YES_NO), read_option("(b) tram", ["bus", "tram"])
    (1, 1)
    >>> read_option("I would take the tram rather than the bus", ["bus", "tram"])
    1
    """
    text = re.sub(r"^[-*•] ", "", text.strip())
    if (whole := find_option(text, options)) is not None:
        return whole
    text = re.sub(r"[-=]+>|[→⇒]", ":", text)
    if (true := true_state(options)) is not None:
        return true if read_verdict(text, of_independence=False)[0] else 1 - true
    # In a formula, an option's name is only an argument.
    marked, found = _marked(re.sub(r"\b(?:M?EU|EV|U|P)\([^()]*\)", "P", text), options)
    chosen, rejected, leftover = set[int](), set[int](), set[str]()
    places = iter(found)
    marked = _REASON.sub(lambda reason: "\1" * reason[0].count("\0"), marked)
    for clause in _CLAUSES.split(marked):
        denied, against = _REJECTS.search(clause), _AGAINST.search(clause)
        for mark in re.finditer("[\0\1]", clause):
            at = next(places)
            if mark[0] == "\0":
                is_rejected = (denied and denied.start() < mark.start()) or against
                (rejected if is_rejected else chosen).add(at)
        leftover.update(words_of(clause[: denied.start()] if denied else clause))
        for part in re.split(r" (?=or )", clause):
            if "\0" not in part and (alone := _alone(part, options)) is not None:
                chosen.add(alone)
    if len(chosen) > 1 or chosen & rejected:
        raise Hedged(f"{quote(text)} names several options. Write only one")
    if not chosen:
        # The option that is nearest in spelling may be the opposite in meaning.
        raise Unreadable(f"{quote(text)} is not one of the options: {'; '.join(options)}")
    at = chosen.pop()
    of_others = {word for option in options for word in words_of(option)}
    if stray := leftover & (of_others | {"xor", "leaky"}) - {*words_of(options[at])} - _COMMON:
        raise Hedged(
            f'{quote(text)} says "{min(stray)}", which does not fit "{options[at]}". '
            f"Write one of: {'; '.join(options)}"
        )
    return at


def _alone(clause: str, options: Sequence[str]) -> int | None:
    """The option of a clause such as `b` or `logical or`, which is too short to search for."""
    words = re.sub(r"^\W*(?:(?:or|maybe|perhaps) )+", "", clause)
    return None if re.search(r"\d", words) else find_option(words, options)


def _marked(text: str, options: Sequence[str]) -> tuple[str, list[int]]:
    """The text with a NUL for each option in it, and those options."""
    order = sorted(range(len(options)), key=lambda at: -len(options[at]))
    pattern = "|".join(f"({_spellings(options[at])})" for at in order)
    found: list[int] = []

    def mark(match: re.Match[str]) -> str:
        found.append(order[(match.lastindex or 1) - 1])
        return "\0"

    def spelled(letter: re.Match[str]) -> str:
        at = letters(options).find(letter[1].casefold())
        return options[at] if at >= 0 else letter[0]

    clean = re.sub('["“”]', "", re.sub("[\0\1]", " ", text))
    clean = _LETTERED.sub(spelled, clean)
    if "neither" in map(str.casefold, options):
        clean = re.sub(r"\bneither (?=[^,;.\n]{1,40} nor )", "neither, not ", clean, flags=re.I)
    return re.sub(rf"(?<![\w.])(?:{pattern})(?!\w|\.\d)", mark, clean, flags=re.I), found


def _spellings(option: str) -> str:
    """An everyday word or one letter counts only as the question writes it, or after "logical"."""
    escaped = re.escape(option)
    if option.casefold() in _COMMON or len(option) == 1:
        return (
            rf"(?-i:{escaped})|(?:logical|boolean|inclusive|deterministic) {escaped}|{escaped} gate"
        )
    words = re.findall(r"\w+", option)
    if option.isalpha() and len(option) > 3:
        stem = re.sub(r"(?<=\w\w)(?:(?<=(\w))\1)?ing$|e$", "", option)
        return rf"{escaped}|{stem}(?:e|e?s|ing)?"
    return escaped + ("|" + r"[-, ]+".join(words) if all(map(str.isalpha, words)) and words else "")
