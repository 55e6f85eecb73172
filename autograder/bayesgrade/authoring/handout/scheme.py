"""The marking scheme. Questions that are marked or answered alike share their sentence."""

import re
from collections.abc import Callable, Sequence

from bayesgrade import records
from bayesgrade.authoring.handout.writing import code, listed, literal, table
from bayesgrade.authoring.kinds import Part
from bayesgrade.questions.network import Public
from bayesgrade.reports.outline import marks

_CASES = "Cases with "
_FILE = re.compile(r"([\w.-]+\.(?:txt|py|sh)\b|\bbayeskit\.\w+)")


def scheme(parts: Sequence[Part]) -> list[str]:
    rows = [(_names(alike), marks(_total(alike)), how) for how, alike in _grouped(parts, _earned)]
    rows.append(("**Total**", f"**{marks(_total(parts))}**", ""))
    forms = [
        f"- {', '.join(code(part.question.id) for part in alike)}: {_spelled_out(form, alike)}"
        for form, alike in _grouped(parts, _form)
        if form
    ]
    header = ("Question", "Marks", "What earns them")
    return ["## Marks", table(header, rows, "lrl"), "\n".join(forms)]


def _grouped(parts: Sequence[Part], by: Callable[[Part], str]) -> list[tuple[str, list[Part]]]:
    groups: dict[str, list[Part]] = {}
    for part in parts:
        groups.setdefault(by(part), []).append(part)
    return list(groups.items())


def _total(parts: Sequence[Part]) -> float:
    return sum(part.question.marks for part in parts)


def _names(parts: Sequence[Part]) -> str:
    ids = [code(part.question.id) for part in parts]
    amounts = [marks(part.question.marks) for part in parts]
    if len(parts) == 1 or not _total(parts):
        return ", ".join(ids)
    if len(set(amounts)) == 1:
        return f"{', '.join(ids)} ({amounts[0]}\u00a0each)"
    return ", ".join(f"{id}\u00a0({amount})" for id, amount in zip(ids, amounts, strict=True))


def _earned(part: Part) -> str:
    if not part.question.marks:
        return "Checked for feedback only."
    if part.question.kind == "written":
        points = (
            f"**{marks(share)}**: {literal(what.rstrip('.'))}." for share, what in part.rubric
        )
        return " ".join(["A person marks your answer.", *points])
    if part.question.kind == "network":
        return _network(records.load(Public, part.question.public))
    if len(part.rubric) <= 1:
        return "".join(f"{literal(what)}." for _, what in part.rubric)
    if all(what.startswith(_CASES) for _, what in part.rubric):
        by_share: dict[str, list[str]] = {}
        for share, what in part.rubric:
            by_share.setdefault(marks(share), []).append(literal(what.removeprefix(_CASES)))
        return " ".join(
            f"**{share}** for {'each group of ' * (len(groups) > 1)}cases with"
            f"{':' * (len(groups) > 1)} {'; '.join(groups)}."
            for share, groups in by_share.items()
        )
    return " ".join(
        f"**{marks(share)}** for {literal(what[:1].lower() + what[1:])}."
        for share, what in part.rubric
    )


def _network(public: Public) -> str:
    """Shorter than its rubric, which names every variable twice."""
    alike: dict[str, list[str]] = {}
    arcs = "dependences" if public.joint else "parents"
    for name, asked in public.variables.items():
        shares = ((asked.parents, arcs), (asked.table, "table"))
        earned = [f"**{marks(share)}** for the {what}" for share, what in shares if share]
        alike.setdefault(" and ".join(earned), []).append(literal(name))
    whose = {
        earned: "each variable"
        if len(alike) == 1
        else "each of " * (len(names) > 1) + listed(names)
        for earned, names in alike.items()
    }
    return " ".join(f"{earned} of {names}." for earned, names in whose.items() if earned)


def _form(part: Part) -> str:
    """Its sentence, with a NUL for its own file, and less what other sections already say."""
    form = part.form
    if part.question.kind == "function":
        form = form.partition(".py. ")[2] if part.question.marks else ""
    form = form.removeprefix("A person marks this. ")
    for name in part.sheets:
        form = form.replace(name, "\0")
    return form


def _spelled_out(form: str, parts: Sequence[Part]) -> str:
    if "\0" in form:
        files = dict.fromkeys(name for part in parts for name in part.sheets)
        form = form.replace("\0", listed(files, "or"))
    # The words are escaped between marks that keep the spaces around each file's name.
    words = _FILE.split(form)
    return "".join(
        code(each) if at % 2 else literal(f"\0{each}\0").strip("\0")
        for at, each in enumerate(words)
    )
