"""A list of independence statements, of which any valid ones will do."""

from functools import partial

from bayesgrade.questions.answers import markable, practise_reading
from bayesgrade.questions.answers.statements import Statement, read_statements
from bayesgrade.questions.statements_records import Key, Public, write_claims
from bayesgrade.questions.work import Work
from bayesgrade.result import Practice, Verdict
from bayesgrade.suite import Question
lazy from bayesgrade.questions.inferred.statements import judge_claims

__all__ = ["Key", "Public", "judge", "practise"]


def practise(question: Question, public: Public, work: Work) -> Practice:
    return practise_reading(work, question.id, partial(_read, public), write_claims)


def judge(question: Question, public: Public, key: Key, work: Work) -> Verdict:
    claims = markable(work, question.id, partial(_read, public))
    if claims is None:
        return Verdict(0)
    return judge_claims(claims, question.marks, public.count, key, work)


def _read(public: Public, text: str) -> tuple[Statement, ...]:
    return read_statements(text, public.variables, public.graph_names, public.count)
