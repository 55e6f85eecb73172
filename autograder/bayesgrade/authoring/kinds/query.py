"""`kind = "query"`: write down the probability that a question in words asks for."""

from bayesgrade import records
from bayesgrade.authoring.code.generating import hint
from bayesgrade.authoring.kinds import Attempt, Entry, Marks, Part
from bayesgrade.authoring.parts import HandoutText
from bayesgrade.authoring.source import Source
from bayesgrade.questions.query import Key, Misreading, Public
from bayesgrade.result import Note
from bayesgrade.suite import Question
from bayeskit.network import Network
from bayeskit.text.expression import ExpressionError, Query, read_query, states_of, write_query
from bayesref.mistakes.answers import misread_queries

_HANDOUT = HandoutText(
    answer_type="A query", answer_examples=("P(X=1 | Y=0, Z=1)", "P(X | not Y, Z)")
)


class Spec(Entry, tag="query", kw_only=True):
    marks: Marks
    network: str
    ask: str


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    network = source.network(spec.network, id)
    try:
        query = read_query(spec.ask, states_of(network))
    except ExpressionError as error:
        raise source.error(id, str(error), "ask") from None
    return [query_part(id, spec.title, spec.marks, query, network)]


def query_part(id: str, title: str, marks: float, query: Query, network: Network) -> Part:
    """The question whose answer is `query`. Students see the title, so it must not hold that."""
    states = states_of(network)
    misreadings = tuple(
        Misreading(wrong, hint(mistake)) for mistake, wrong in misread_queries(query, states)
    )
    public, key = records.dump(Public(states)), records.dump(Key(query, misreadings))
    written = write_query(query, states)
    return Part(
        Question(id, "query", title or "The query", marks, public, key),
        form="Write the query in the form P(X=value | Y=value, Z=value).",
        answer=written,
        worked=(Note(f"The query is {written}."),),
        handout=_HANDOUT,
        rubric=((marks, "The right query variable and exactly the right evidence"),),
        attempts=tuple(
            Attempt(each.hint.mistake, write_query(each.query, states)) for each in misreadings
        ),
    )
