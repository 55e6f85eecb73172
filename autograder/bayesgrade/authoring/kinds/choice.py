"""`kind = "choice"`: yes or no, one of some options, or the best decision."""

from bayesgrade import records
from bayesgrade.authoring.kinds import Part
from bayesgrade.authoring.kinds._quantities import (
    Asks,
    Followed,
    errors_at,
    follow_of,
    read_asks,
    write_ask,
)
from bayesgrade.authoring.source import Source
from bayesgrade.questions.answers.options import YES_NO, letters
from bayesgrade.questions.choice import Key, Public, write_choice
from bayesgrade.questions.inferred.quantities import best_options, option_utilities
from bayesgrade.result import Grid, Note
from bayesgrade.suite import Question
from bayeskit.network import BOOLEAN
from bayeskit.text.expression import read_name, states_of


class Spec(Followed, tag="choice", kw_only=True):
    options: list[str] | None = None
    answer: bool | str | list[str] | None = None
    network: str = ""
    ask: Asks = ""
    given: str = ""
    why: str = ""


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    if (spec.answer is None) != bool(spec.ask and spec.network):
        raise source.error(id, "it needs either an answer, or a network and an ask")
    public, key, exhibits = (_decided if spec.answer is None else _literal)(id, spec, source)
    if all(len(accepted) == len(public.options) for accepted in key.accepted):
        raise source.error(id, "every option would pass")
    places = range(len(key.accepted))
    lines = [write_choice(public, at, key.accepted[at][:1]) for at in places]
    right = "; ".join(write_choice(public, at, key.accepted[at]) for at in places)
    earned = "The right choice" if len(lines) == 1 else "An equal share for each right choice"
    part = Part(
        Question(id, "choice", spec.title, spec.marks, records.dump(public), records.dump(key)),
        form=_form(public),
        answer="; ".join(lines),
        worked=(Note(f"The answer is {right}. {spec.why}".strip(), exhibits=exhibits),),
        rubric=((spec.marks, earned),),
    )
    return [part]


def _literal(id: str, spec: Spec, source: Source) -> tuple[Public, Key, tuple[Grid, ...]]:
    options = YES_NO if spec.options is None else tuple(spec.options)
    if len(set(options)) < len(options) or any("#" in each or not each.strip() for each in options):
        raise source.error(
            id, "the options must all differ, and cannot be empty or contain #", "options"
        )
    answer = ("yes" if spec.answer else "no") if isinstance(spec.answer, bool) else spec.answer
    with errors_at(source, id, "answer"):
        words = [answer] if isinstance(answer, str) else answer or [""]
        accepted = {options.index(read_name(word, options, "valid option")) for word in words}
    return Public(options), Key((tuple(sorted(accepted)),)), ()


def _decided(id: str, spec: Spec, source: Source) -> tuple[Public, Key, tuple[Grid, ...]]:
    network = source.network(spec.network, id)
    with errors_at(source, id, "ask"):
        asked = read_asks(spec.ask, spec.given, network)
        if any(ask.measure != "best" for ask in asked.asks):
            raise source.error(id, 'a choice asks for best(...); use kind = "number"', "ask")
        options, *others = {network.nodes[ask.query.variables[0]].states for ask in asked.asks}
        if others:
            raise source.error(id, "its decisions must all have the same options", "ask")
        accepted = tuple(best_options(network, ask.query) for ask in asked.asks)
    options = ("no", "yes") if options == BOOLEAN else options
    rows = tuple(
        (
            write_ask(ask, states_of(network)),
            *(f"{utility:.7g}" for utility in option_utilities(network, ask.query)),
        )
        for ask in asked.asks
    )
    key = Key(accepted, asked.asks, follow_of(source, id, spec, spec.network, network))
    grid = Grid(("", *options), rows, title="Expected utilities")
    return Public(options, asked.labels, asked.states), key, (grid,)


def _form(public: Public) -> str:
    options, marks = public.options, letters(public.options)
    listed = [f"({marks[at]}) {each}" if marks else each for at, each in enumerate(options)]
    one = "yes or no" if set(options) == set(YES_NO) else f"one of: {'; '.join(listed)}"
    if len(public.labels) == 1:
        return f"Write {one}."
    labels = "; ".join(label.text for label in public.labels)
    return f"For each of these, in this order or with these labels: {labels}. Write {one}."
