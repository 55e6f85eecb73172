"""`kind = "network"`: build a network from a story, complete one, or rebuild one in an order."""

from collections.abc import Iterator
from copy import replace
from graphlib import TopologicalSorter
from pathlib import PurePosixPath
from typing import Annotated, Literal

import msgspec

from bayesgrade import records
from bayesgrade.authoring import network_sheets as sheets
from bayesgrade.authoring.kinds import Attempt, Entry, EntryTraits, Marks, Part, Sheet
from bayesgrade.authoring.parts import AnswerNumber, HandoutText, NetworkTask
from bayesgrade.authoring.source import Source
from bayesgrade.hints import Hint
from bayesgrade.precision import Precision
from bayesgrade.questions.answers import FILE as ANSWERS
from bayesgrade.questions.network import Key, Public
from bayesgrade.questions.network.marks import MistakenNodes
from bayesgrade.questions.network.reading import Asked
from bayesgrade.questions.network.tables import check_table
from bayesgrade.suite import Question
from bayeskit.netfile import Variable, write_network
from bayeskit.network import Network
from bayeskit.text.names import nearest
from bayesref import engine
from bayesref.mistakes import networks as catalogue


class Shares(msgspec.Struct, forbid_unknown_fields=True):
    parents: Marks = 0
    table: Marks = 0


class Spec(Entry, tag="network", kw_only=True):
    file: str
    marks: Marks | dict[str, Marks | Shares]
    model: str = ""
    by: Literal["structure", "joint"] = "structure"
    over: tuple[str, ...] = ()
    free_names: bool = False
    given: tuple[str, ...] = ()
    given_parents: tuple[str, ...] = ()
    order: tuple[str, ...] = ()
    figures: Annotated[int, msgspec.Meta(ge=1, le=12)] = 3


TRAITS = EntryTraits(model_file=lambda table: str(table.get("model") or table["file"]))


def compile_question(id: str, spec: Spec, source: Source) -> list[Part]:
    origin = spec.model or spec.file
    original = source.network(origin, id)
    _check(id, spec, original, source)
    spec = msgspec.structs.replace(spec, file=_handed_in_as(id, spec, source))
    try:
        model = _target(spec, original)
        impossible = _impossible(model) if spec.order or spec.by == "joint" else {}
    except engine.QueryError as error:
        raise source.error(id, str(error), "order" if spec.order else "by") from None
    asked = _asked(id, spec, model, source)
    wrongs = list(_mistakes(spec, original, model, asked, impossible))
    given = tuple(model.nodes[name] for name in asked if name in spec.given)
    public = Public(spec.file, asked, spec.figures, given, spec.by == "joint", spec.free_names)
    key = Key(
        model.nodes,
        impossible,
        {
            name: engine.smallest_parent_sets(original, name, spec.order[:place])
            for place, name in enumerate(spec.order)
        },
        tuple(map(_slip, wrongs)),
        {each.id: Hint(each.id, f"{each.finding} {each.hint}") for each in catalogue.MISTAKES},
    )
    marks = round(sum(each.parents + each.table for each in asked.values()), 6)
    title = spec.title or "The network"
    as_written = origin.endswith(".txt") and not spec.order
    solution = source.text(origin, id) if as_written else write_network(_tidied(model), "half")
    template = sheets.template(model, public, spec.given_parents)
    return [
        Part(
            Question(id, "network", title, marks, records.dump(public), records.dump(key)),
            form=sheets.form(public, spec.order),
            sheets={spec.file: Sheet(template, solution, "your network")},
            model=None if spec.order else source.path(origin),
            handout=HandoutText(scheme=sheets.scheme(public), formats=sheets.formats(public)),
            numbers_are_cells=True,
            network=_task(spec, original, public),
            numbers=_numbers(model, public),
            losing_mistakes=None if public.joint else tuple(map(_placed, wrongs)),
            worked=tuple(
                sheets.worked(model, name) for name, a in asked.items() if a.parents or a.table
            ),
            rubric=sheets.rubric(public),
            attempts=tuple(_attempts(spec, model, wrongs)),
        )
    ]


def _task(spec: Spec, original: Network, public: Public) -> NetworkTask:
    given = tuple(node.name for node in public.given)
    if spec.order:
        # A network to rebuild in another order is the question, not the answer.
        return NetworkTask(spec.file, given, (), ())
    asked = public.variables
    parents = tuple(name for name in original.nodes if name not in asked or asked[name].parents)
    tables = tuple(name for name in original.nodes if name in parents or asked[name].table)
    return NetworkTask(spec.file, given, parents, tables)


def _numbers(model: Network, public: Public) -> tuple[AnswerNumber, ...]:
    precision = Precision(public.figures, significant=True)
    return tuple(
        AnswerNumber(cell, precision.margin(cell))
        for name, shares in public.variables.items()
        if shares.table
        for cell in model.nodes[name].table
    )


def _placed(wrong: catalogue.WrongNodes) -> str:
    return f"{wrong.mistake.id} (at {', '.join(node.name for node in wrong.nodes)})"


def _handed_in_as(id: str, spec: Spec, source: Source) -> str:
    """The template is in our own format and at the top of the kit, whatever the model is."""
    name = PurePosixPath(spec.file.removesuffix(".gz")).stem + ".txt"
    if name.casefold() in (ANSWERS, "requirements.txt"):
        raise source.error(id, f"the kit has its own {name}, so choose another name.", "file")
    return name


def _check(id: str, spec: Spec, network: Network, source: Source) -> None:
    joint = spec.by == "joint"
    kept = spec.order or spec.over or network.nodes
    for option, names, valid in (
        ("order", spec.order, network.nodes),
        ("over", spec.over, network.nodes),
        ("given", spec.given, kept),
        ("given_parents", spec.given_parents, kept),
    ):
        for name in names:
            if name not in valid:
                cause = f"{option} names {name}, which is not a variable of this question."
                raise source.error(id, cause + nearest(name, valid), name)
        if len(set(names)) < len(names):
            raise source.error(id, f"{option} names a variable twice.", option)
    named = spec.marks if isinstance(spec.marks, dict) and not _is_per_variable(spec) else {}
    keys = [*Shares.__struct_fields__, *kept]
    # An unknown name comes first, since it is why `parents` beside it would be read as a variable.
    for name in sorted((name for name in named if name not in kept), key=keys.__contains__):
        near = "" if name in keys else nearest(name, keys)
        cause = f"marks takes either parents and table, or this question's variables, not {name}."
        raise source.error(id, cause + near, name)
    decides = any(node.kind != "chance" for node in network.nodes.values())
    for wrong, option, cause in (
        (spec.over and not joint, "over", 'over needs by = "joint".'),
        (spec.free_names and not joint, "free_names", 'free_names needs by = "joint".'),
        (spec.order and joint, "order", 'order fixes the arcs, so leave out by = "joint".'),
        (joint and decides, "by", "a network with decisions or utilities has no joint."),
        (spec.order and decides, "order", "only chance variables can be reordered."),
        (spec.order and not spec.model, "order", "order needs model, the network to rebuild."),
    ):
        if wrong:
            raise source.error(id, cause, option)


def _target(spec: Spec, original: Network) -> Network:
    """The network to mark against, each variable after its parents."""
    if spec.order:
        return engine.reorder(original, spec.order)
    nodes = original.nodes
    order = list(TopologicalSorter({v: node.parents for v, node in nodes.items()}).static_order())
    if spec.over and set(spec.over) != set(nodes):
        return engine.reorder(original, [name for name in order if name in spec.over])
    return Network({name: replace(nodes[name], table=tuple(nodes[name].table)) for name in order})


def _tidied(network: Network) -> Network:
    """Without the noise of floating point, such as 0.49479999999999996."""
    return Network(
        {
            name: replace(node, table=tuple(float(f"{float(p):.13g}") for p in node.table))
            for name, node in network.nodes.items()
        }
    )


def _is_per_variable(spec: Spec) -> bool:
    return isinstance(spec.marks, dict) and all(
        name in ("parents", "table") and not isinstance(each, Shares)
        for name, each in spec.marks.items()
    )


def _asked(id: str, spec: Spec, model: Network, source: Source) -> dict[str, Asked]:
    # A total is spread as two marks for a table to one for its parents.
    weights = {
        name: (
            0.0 if name in (*spec.given, *spec.given_parents) else 1.0,
            0.0 if name in spec.given or node.kind == "decision" else 2.0,
        )
        for name, node in model.nodes.items()
    }
    whole = sum(map(sum, weights.values()))
    if not whole:
        raise source.error(id, "the whole network is given, so nothing is left to mark.", "given")
    asked = {}
    # Alphabetical, since the order of the model's file may follow its arcs.
    for name in spec.order or sorted(model.nodes, key=str.casefold):
        node, (parents, table) = model.nodes[name], weights[name]
        if not isinstance(spec.marks, dict):
            shares = Shares(spec.marks * parents / whole, spec.marks * table / whole)
        elif _is_per_variable(spec):
            each = msgspec.convert(spec.marks, Shares)
            shares = Shares(each.parents if parents else 0.0, each.table if table else 0.0)
        elif isinstance(own := spec.marks.get(name, 0), Shares):
            shares = own
        else:
            shares = Shares(*(own * part / (parents + table or 1) for part in (parents, table)))
            if own and not parents + table:
                shares = Shares(own, own)
        if (shares.parents and not parents) or (shares.table and not table):
            raise source.error(id, f"{name} has marks for something that is not asked.", "marks")
        asked[name] = Asked(node.states, node.kind, shares.parents, shares.table)
    return asked


def _impossible(model: Network) -> dict[str, tuple[int, ...]]:
    if all(all(node.table) for node in model.nodes.values()):
        return {}
    solver, found = engine.Engine(model), {}
    for name, node in model.nodes.items():
        chances = solver.posterior(node.parents).values.ravel().tolist()
        if rows := tuple(at for at, chance in enumerate(chances) if chance == 0):
            found[name] = rows
    return found


def _mistakes(
    spec: Spec,
    original: Network,
    model: Network,
    asked: dict[str, Asked],
    impossible: dict[str, tuple[int, ...]],
) -> Iterator[catalogue.WrongNodes]:
    """The known mistakes that would lose marks here."""
    states = {name: each.states for name, each in asked.items()}
    precision = Precision(spec.figures, significant=True)
    for wrong in catalogue.wrong_tables(model):
        (node,) = wrong.nodes
        given = Variable(node.name, 0, node.kind, node.states, node.parents, tuple(node.table))
        free = impossible.get(node.name, ())
        check = check_table(model.nodes[node.name], given, states, precision, free)
        if asked[node.name].table and check.share < 1:
            yield wrong
    flips = list(catalogue.flipped_into_order(original, model)) if spec.order else []
    flipped = [[(node.name, set(node.parents)) for node in each.nodes] for each in flips]
    arcs = [
        wrong
        for wrong in catalogue.wrong_arcs(model, rebuilt=bool(spec.order))
        if [(node.name, set(node.parents)) for node in wrong.nodes] not in flipped
    ]
    for wrong in flips + arcs:
        harmless = spec.by == "joint" and wrong.mistake is catalogue.INDIRECT_CAUSE
        if not harmless and any(asked[node.name].parents for node in wrong.nodes):
            yield wrong


def _slip(wrong: catalogue.WrongNodes) -> MistakenNodes:
    nodes = (replace(node, table=()) if wrong.arcs else node for node in wrong.nodes)
    return MistakenNodes(wrong.mistake.id, tuple(nodes))


def _attempts(spec: Spec, model: Network, wrongs: list[catalogue.WrongNodes]) -> Iterator[Attempt]:
    """One file for each mistake: the first that no other mistake would also produce."""
    makers: dict[object, set[str]] = {}
    for wrong in wrongs:
        makers.setdefault(_rounded(wrong), set()).add(wrong.mistake.id)
    done = set()
    for wrong in sorted(wrongs, key=lambda wrong: len(makers[_rounded(wrong)])):
        changes_given = any(node.name in spec.given for node in wrong.nodes)
        # Under a joint, turning an arc round is not in itself a mistake.
        turned = wrong.arcs and wrong.mistake is catalogue.CONDITIONAL_REVERSED
        if wrong.mistake in done or changes_given or (turned and spec.by == "joint"):
            continue
        if network := catalogue.apply(model, wrong):
            done.add(wrong.mistake)
            yield Attempt(wrong.mistake.id, sheets={spec.file: write_network(network, "half")})


def _rounded(wrong: catalogue.WrongNodes) -> object:
    return tuple((n.name, n.parents, *(f"{p:.3g}" for p in n.table)) for n in wrong.nodes)
