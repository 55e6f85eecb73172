"""`kind = "function"`: the function of the `[code]` module that the question's id names."""

from typing import Annotated

import msgspec

from bayesgrade import records
from bayesgrade.authoring.generating import Recipe, generate, hint, weakness
from bayesgrade.authoring.kinds import Entry, Part
from bayesgrade.authoring.source import Source, nearest
from bayesgrade.questions.function import EDITING_COSTS, Key, Public
from bayesgrade.suite import Question
from bayesref.mistakes.factors import MUTATES_INPUT


class Spec(Entry, tag="function", kw_only=True):
    marks: Annotated[float, msgspec.Meta(ge=0)]


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    topic = source.needs_topic(id)
    if id not in topic.tasks:
        cause = f"{source.module} has no such function.{nearest(id, topic.tasks)}"
        raise source.error(id, f"{cause} It has {', '.join(topic.tasks)}.")
    task = topic.tasks[id]
    plans = [group for group in task.groups if group.title not in source.skip]
    if not plans:
        raise source.error(id, "every group of its cases is skipped")
    variations = [each for each in topic.variations if each.function == id]
    recipe = Recipe(topic.model[id], plans, variations, source.decimals)
    shown = generate(recipe, source.random(id, hidden=False), hidden=False)
    hidden = generate(recipe, source.random(id, hidden=True), hidden=True) if spec.marks else ()
    for group in hidden:
        if guess := weakness(group):
            raise source.error(id, f"{guess} would pass the cases with {group.title}")
    hints = tuple(hint(each.mistake) for each in variations)
    public = Public(id, task.uses, shown, hints, hint(MUTATES_INPUT))
    cases = [case for group in (*shown, *hidden) for case in group.cases]
    caught = {variations[int(number)].mistake.id for case in cases for number in case.wrong}
    # A mistake on one kind of input is no mistake where that kind is skipped.
    applicable = [v for v in variations if v.changes_value and not (source.skip and v.exposed_by)]
    catches = {each.mistake.id: each.mistake.id in caught for each in applicable}
    total = sum(plan.weight for plan in plans)
    return [
        Part(
            Question(
                id,
                "function",
                spec.title,
                spec.marks,
                records.dump(public),
                records.dump(Key(hidden)),
            ),
            form=(
                f"Write {id} in {source.module}.py. Each group of cases earns its marks only if "
                f"all of it passes, and changing an argument costs {EDITING_COSTS:.0%} of them."
                if spec.marks
                else f"Write {id} in {source.module}.py. It is checked for feedback only."
            ),
            rubric=tuple(
                (spec.marks * plan.weight / total, f"Cases with {plan.title}")
                for plan in plans
                if spec.marks
            ),
            catches=catches,
        )
    ]
