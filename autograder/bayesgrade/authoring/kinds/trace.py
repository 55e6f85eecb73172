"""`kind = "trace"`: the steps that `inference` prints on generated queries."""

import msgspec

from bayesgrade import records
from bayesgrade.authoring.kinds import Entry, EntryTraits, Marks, Part
from bayesgrade.authoring.kinds._traced_queries import MODULE, TRACE_HINTS, USES, generated, stages
from bayesgrade.authoring.parts import PRACTICE_CASES, HandoutText
from bayesgrade.authoring.source import Source
from bayesgrade.questions.trace import Key, Public
from bayesgrade.suite import Question
from bayesgrade.traces.checker import Weights


class Spec(Entry, tag="trace", kw_only=True):
    marks: Marks
    weights: Weights = msgspec.field(default_factory=Weights)


TRAITS = EntryTraits(needs_code=True)


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    if source.module != MODULE:
        raise source.error(id, f'a trace needs module = "{MODULE}" under [code]')
    public = Public(generated(source, spec.weights, hidden=False), USES, TRACE_HINTS)
    key = Key(generated(source, spec.weights, hidden=True))
    return [
        Part(
            Question(id, "trace", spec.title, spec.marks, records.dump(public), records.dump(key)),
            form="Make inference print each step with bayeskit.trace.",
            handout=HandoutText(self_test=PRACTICE_CASES),
            calls=tuple(source.needs_topic(id).tasks),
            rubric=((spec.marks, f"Valid steps, in the stated order: {stages(spec.weights)}"),),
        )
    ]
