"""`kind = "written"`: a part for a person to mark."""

from math import isclose

from bayesgrade import records
from bayesgrade.authoring.kinds import Entry, EntryTraits, Marks, Part
from bayesgrade.authoring.parts import HandoutText
from bayesgrade.authoring.source import Source
from bayesgrade.questions.answers import FILE
from bayesgrade.questions.written import Key, Public
from bayesgrade.result import Note
from bayesgrade.suite import Question


class Spec(Entry, tag="written", kw_only=True):
    marks: Marks
    rubric: list[tuple[Marks, str]]
    answer: str = ""
    attached: bool = False


TRAITS = EntryTraits(mark_settings=("marks", "rubric"))


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    total = sum(share for share, _ in spec.rubric)
    if not isclose(total, spec.marks):
        raise source.error(id, f"the rubric adds up to {total:g}, not {spec.marks:g}", "rubric")
    where = "an attached write-up" if spec.attached else f"{FILE} or an attached write-up"
    stored = records.dump(Public(spec.attached)), records.dump(Key())
    part = Part(
        Question(id, "written", spec.title, spec.marks, *stored),
        form=f"A person marks this. Answer in {where}.",
        handout=HandoutText(form=f"Answer in {where}."),
        answer=None if spec.attached else "The model answer is in the key.",
        worked=(Note(spec.answer.strip()),) if spec.answer else (),
        rubric=tuple(spec.rubric),
    )
    return [part]
