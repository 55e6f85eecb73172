"""`kind = "function"`: the function of the `[code]` module that the question's id names."""

from copy import replace
from typing import Annotated

import msgspec

from bayesgrade import records
from bayesgrade.authoring.code.generating import Recipe, generate, hint, weakness
from bayesgrade.authoring.code.own_code import checked_model
from bayesgrade.authoring.kinds import Entry, EntryTraits, Marks, Part
from bayesgrade.authoring.kinds._listed_cases import Listed, read_listed, with_listed
from bayesgrade.authoring.parts import PRACTICE_CASES, HandoutText
from bayesgrade.authoring.source import Source
from bayesgrade.questions.code.trials import Group
from bayesgrade.questions.function import EDITING_COSTS, Key, Public
from bayesgrade.suite import Question
from bayeskit.text.names import nearest
from bayesref.mistakes.factors import MUTATES_INPUT


class Spec(Entry, tag="function", kw_only=True):
    marks: Marks
    public: list[Listed] = msgspec.field(default_factory=list)
    hidden: list[Listed] = msgspec.field(default_factory=list)
    uses: list[str] = msgspec.field(default_factory=list)
    figures: Annotated[int, msgspec.Meta(ge=1, le=12)] | None = None


TRAITS = EntryTraits(needs_code=True, id_is_function=True)


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    topic = source.needs_topic(id)
    if id not in topic.tasks:
        cause = f"{source.module} has no such function.{nearest(id, topic.tasks)}"
        raise source.error(id, f"{cause} It has {', '.join(topic.tasks)}.")
    task = topic.tasks[id]
    wanted = [group for group in task.groups if group.title not in source.skip]
    if task.groups and not wanted and not spec.public:
        raise source.error(id, "every group of its cases is skipped")
    wanted = [replace(group, figures=group.figures or spec.figures) for group in wanted]
    uses = tuple(dict.fromkeys([*task.uses, *spec.uses]))
    for used in uses:
        if used == id or used not in topic.tasks:
            cause = f"it uses {used}, which is not another function question."
            raise source.error(id, cause + nearest(used, topic.tasks.keys() - {id}), "uses")
    variations = [each for each in topic.variations if each.function == id]
    model = topic.model[id]
    if topic.own:
        model = checked_model(id, model, topic.solution, topic.frames)
    shown, hidden = _groups(id, spec, Recipe(model, wanted, variations, source.decimals), source)
    hints = tuple(hint(each.mistake) for each in variations)
    public = Public(id, uses, shown, hints, hint(MUTATES_INPUT))
    cases = [case for group in (*shown, *hidden) for case in group.cases]
    caught = {variations[int(number)].mistake.id for case in cases for number in case.wrong}
    # A mistake on one kind of input does not apply where that kind is skipped.
    applicable = [v for v in variations if v.changes_value and not (source.skip and v.exposed_by)]
    catches = {each.mistake.id: each.mistake.id in caught for each in applicable}
    total = sum(group.weight for group in hidden)
    shares = [(spec.marks * group.weight / total, group.title) for group in hidden]
    rule = "It is checked for feedback only."
    if spec.marks:
        rule = (
            "A group of cases earns its marks only if all of its cases pass. If your function "
            f"changes its arguments, it loses {EDITING_COSTS:.0%} of its marks."
        )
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
            form=f"Write {id} in {source.module}.py. {rule}",
            handout=HandoutText(
                form=rule if spec.marks else "",
                scheme=_scheme(shares),
                self_test=PRACTICE_CASES,
            ),
            rubric=tuple((share, f"Cases with {title}") for share, title in shares),
            catches=catches,
        )
    ]


def _scheme(shares: list[tuple[float, str]]) -> tuple[str | float, ...]:
    """Groups that have the same marks share a sentence."""
    if len(shares) < 2:
        return ()
    titles: dict[float, list[str]] = {}
    for share, title in shares:
        titles.setdefault(round(share, 9), []).append(title)
    pieces: list[str | float] = []
    for share, alike in titles.items():
        lead = "each group of cases with:" if len(alike) > 1 else "cases with"
        pieces += [share, f"for {lead} {'; '.join(alike)}."]
    return tuple(pieces)


def _groups(
    id: str, spec: Spec, recipe: Recipe, source: Source
) -> tuple[tuple[Group, ...], tuple[Group, ...]]:
    """The public groups and the hidden ones, which have the same titles."""

    def groups(setting: str, listed: list[Listed]) -> tuple[Group, ...]:
        if not listed and not recipe.groups:
            cause = f"it needs {setting} cases, such as {setting} = [[1, 2], [3, 4]], or cases.py"
            raise source.error(id, cause)
        secret = setting == "hidden"
        drawn = generate(recipe, source.random(id, hidden=secret), hidden=secret)
        apart = not recipe.groups or bool(spec.public and spec.hidden)
        cases = read_listed(listed, setting, id, source)
        return with_listed(drawn, cases, recipe, apart, spec.figures)

    shown = groups("public", spec.public)
    hidden = groups("hidden", spec.hidden) if spec.marks else ()
    seen = [case.arguments for group in shown for case in group.cases]
    if hidden and all(case.arguments in seen for group in hidden for case in group.cases):
        raise source.error(
            id, "every hidden case is also a public one", "hidden" if spec.hidden else ""
        )
    for group in hidden:
        if guess := weakness(group):
            advice = ". Add a hidden case with another answer, or set figures if they are small"
            cause = f"{guess} would pass the cases with {group.title}"
            raise source.error(id, cause + advice if source.needs_topic(id).own else cause)
    return shown, hidden
