"""Yes or no, wherever it stands among the reasons for it."""

import re

from bayesgrade.questions.answers import Hedged, Unreadable
from bayesgrade.questions.answers.text import NEGATION, masked
from bayeskit.text.expression import quote
from bayeskit.text.names import TRUTHS, truth

_WORDS = "|".join(word for word in TRUTHS if word.isalpha() and len(word) > 1)
_LEAD = r"(?:(?:so|thus|hence|therefore|or|and|but|maybe|perhaps|actually|then|probably|i think"
_LEAD += r"|(?:my |the |final )*(?:answer|verdict|claim|statement)|it|this|that|is|it's),? )*"
_STANDS_ALONE = re.compile(rf"{_LEAD}({_WORDS})", re.I)
_OPENS = re.compile(
    # "No path is open" starts with a word that is not its verdict.
    r"[*\"'\s]*(?:(yes|true|false)\b(?!=)|([ynft])(?=[,;:.]|$)|(no)\b(?=[*\"']*(?:$|\n| ?[^\w\s]"
    r"| (?:it|they|because|since|as|the|this|that|not|we|there|yes|or|if"
    r"|given|knowing|by)\b| (?-i:[A-Z]))))",
    re.I,
)
_CLAUSES = re.compile(
    r"[,;:!?\n/()—]|\.(?= |$)| - |=>|->|[→⇒∴]| (?=(?:because|since|so|but|and|or|hence|thus)\b)",
    re.I,
)
_INDEPENDENCE = re.compile(r"\b(?:in)?dependent\b|\bindep\b|[⊥⫫]\u0338?|\bholds?\b", re.I)
_BOTH = re.compile(r"\b(?:(?:could|might|may) be|either) (?:yes|no)\b(?! \w{3})", re.I)
_SUPPOSING = re.compile(r"\b(?:if|would|were|whether|only|unless|to be|for|when|until)\b", re.I)


def read_verdict(text: str, of_independence: bool) -> tuple[bool, str]:
    """The verdict of tidy text, and the rest of the text.

    >>> read_verdict("No path is open. Independent.", True)
    (True, 'No path is open. Independent.')
    """
    opening = _OPENS.match(text)
    rest = text[opening.end() :] if opening else text
    alone = [bool(truth(next(filter(None, opening.groups()))))] if opening else []
    worded = []
    # The brackets of P(...) hold no verdict.
    outside = re.sub(r"\w\((?:[^()]|\([^()]*\))*+\)", "P", rest)
    for sentence in re.split(r"[;\n]|\.(?= |$)", outside):
        for clause in _CLAUSES.split(sentence):
            if word := _STANDS_ALONE.fullmatch(clause.strip(" *_\"'")):
                alone.append(bool(truth(word[1])))
            elif of_independence and not _is_supposed(clause, sentence):
                worded += _of_independence(clause)
    if len(set(alone)) > 1 or (alone and worded and alone[0] not in worded[-1:]):
        raise Hedged(f"{quote(text)} seems to say both yes and no. Start with one, and keep to it")
    if _BOTH.search(masked(text)) or re.match(
        r"\W*(?:or not|unless|maybe not|and not?)\b", masked(rest), re.I
    ):
        raise Hedged(f"{quote(text)} seems to say both yes and no. Give only one")
    if not alone and len(set(worded)) != 1:
        raise Unreadable(f"{quote(text)} does not say yes or no. Start it with one of them")
    return (alone or worded)[0], rest


def _is_supposed(clause: str, sentence: str) -> bool:
    """In "If they are independent, ..., so they are not", only the last clause is a verdict."""
    concludes = re.match(r"\W*(?:so|hence|thus)\b", clause, re.I)
    supposes = re.match(r"\W*(?:if|suppose)\b", sentence[:40], re.I)
    return bool(_SUPPOSING.search(clause) or (supposes and not concludes))


def _of_independence(clause: str) -> list[bool]:
    said, start = [], 0
    for word in _INDEPENDENCE.finditer(clause):
        before = clause[max(start, word.start() - 40) : word.start()]
        denied = len(NEGATION.findall(before)) + bool(re.search(r"\\not ?$|\bnon-?$", before))
        denied += word[0].casefold() == "dependent" or word[0].endswith("\u0338")
        said.append(denied % 2 == 0)
        start = word.end()
    return said
