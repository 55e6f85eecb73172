"""A list of independence statements, of which any valid ones will do."""

import re
from functools import partial

from bayesgrade.questions.answers import (
    UNREADABLE,
    Hedged,
    PartlyRead,
    markable,
    practise_reading,
)
from bayesgrade.questions.answers.claims import Claim, read_claim
from bayesgrade.questions.answers.numbers import split_outside, tidy
from bayesgrade.questions.answers.sets import NONE
from bayesgrade.questions.statements_records import Key, Public, write_claims
from bayesgrade.questions.work import Work
from bayesgrade.result import Practice, Verdict
from bayesgrade.suite import Question
from bayeskit.text.names import find_name
lazy from bayesgrade.questions.inferred.statements import judge_claims

__all__ = ["Key", "Public", "judge", "practise"]

MOST = 200

_ATTRIBUTION = re.compile(
    r"^(?:only )?(?:in|for|under) [^,]*,|^.*?\b(?:asserts|says|shows|implies)(?: that)?\b"
    r"|(?<=\S) \([^()]*\)(?=\.?$)|,? (?:(?:holds|is true|true|only) ){0,3}in (?:the|my|our) .*",
    re.I,
)


def practise(question: Question, public: Public, work: Work) -> Practice:
    return practise_reading(work, question.id, partial(_read, public), write_claims)


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    claims = markable(work, question.id, partial(_read, public))
    if claims is None:
        return Verdict(0)
    return judge_claims(claims, question.marks, public.count, key, work)


def _read(public: Public, text: str) -> tuple[Claim, ...]:
    lines = split_outside(r"[;\n]|\. (?=[A-Z])(?<!indep\. )", tidy(text))
    lines = [line for line in lines if not line.endswith(":")]
    if len(lines) > MOST:
        raise Hedged(f"this lists {len(lines)} statements. Give only {public.count}")
    claims, problems, none = {}, [], False
    for line in lines or [text]:
        statement = _unattributed(line, public.variables)
        if NONE.fullmatch(statement.split(",")[0]):
            none = True
            continue
        try:
            claim = read_claim(statement, public.variables)
            claims[claim.meaning()] = claim
        except UNREADABLE as error:
            problems.append(error)
    if problems and not (claims or none):
        raise problems[0]
    if problems:
        raise PartlyRead(str(problems[0]), tuple(claims.values()))
    return tuple(claims.values())


def _unattributed(line: str, names: tuple[str, ...]) -> str:
    """Without the words that say which network asserts it, since the graphs show that anyway."""

    def dropped(remark: re.Match[str]) -> str:
        words = re.findall(r"\w+|\|", remark[0])
        matters = any(word in ("given", "|") or find_name(word, names) for word in words)
        return remark[0] if matters else ""

    return _ATTRIBUTION.sub(dropped, line.rpartition(":")[2].strip()[:1000]).strip()
