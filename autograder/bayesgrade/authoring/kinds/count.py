"""`kind = "count"`: how many free parameters a network has. It is marked as a number."""

from bayesgrade.authoring.kinds import Part
from bayesgrade.authoring.kinds._quantities import Followed, follow_of, graph_of
from bayesgrade.authoring.kinds._wrong_values import slips
from bayesgrade.authoring.kinds.number import number_part
from bayesgrade.authoring.source import Source
from bayesgrade.questions.answers.amounts import Target
from bayesgrade.questions.answers.labels import Label
from bayesgrade.questions.number import Expected, Key, Public
from bayesgrade.questions.quantities import Ask
from bayesgrade.result import Note
from bayeskit.network import Network
from bayeskit.text.expression import Query
from bayesref.engine import parameter_count
from bayesref.mistakes.answers import miscounts


class Spec(Followed, tag="count", kw_only=True):
    network: str
    order: list[str] | None = None


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    network = graph_of(source, id, spec.network, spec.order)
    public = Public((Label(""),), precision=None, target=Target(measure="parameters"))
    count = parameter_count(network)
    wrong = slips(count, list(miscounts(network)), public)
    follow = follow_of(source, id, spec, "" if spec.order else spec.network, network)
    key = Key((Expected(count, Ask("parameters", Query({}, {})), wrong),), follow)
    terms = [
        f"{parameter_count(Network({name: node}))} for {name}"
        for name, node in network.nodes.items()
        if node.kind == "chance"
    ]
    form = "Give a whole number: how many probabilities can be chosen freely."
    return [number_part(id, spec, public, key, form, [Note(f"{' + '.join(terms)} = {count}.")])]
