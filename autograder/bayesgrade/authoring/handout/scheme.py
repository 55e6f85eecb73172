"""The marking scheme. Questions that are marked or answered alike share their sentence."""

import re
from collections.abc import Callable, Sequence

from bayesgrade.authoring.handout.writing import code, literal, table
from bayesgrade.authoring.parts import Part
from bayesgrade.questions.kind import is_marked_by_person
from bayesgrade.reports.outline import marks
from bayesgrade.wording import listed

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
    if part.handout.scheme:
        return " ".join(
            literal(piece) if isinstance(piece, str) else f"**{marks(piece)}**"
            for piece in part.handout.scheme
        )
    if is_marked_by_person(part.question):
        points = (
            f"**{marks(share)}**: {literal(what.rstrip('.'))}." for share, what in part.rubric
        )
        return " ".join(["A person marks your answer.", *points])
    if len(part.rubric) <= 1:
        return "".join(f"{literal(what)}." for _, what in part.rubric)
    return " ".join(
        f"**{marks(share)}** for {literal(what[:1].lower() + what[1:])}."
        for share, what in part.rubric
    )


def _form(part: Part) -> str:
    """How to answer, with a NUL for the part's own file, so that similar parts share a line."""
    form = part.form if part.handout.form is None else part.handout.form
    for name in part.sheets:
        form = form.replace(name, "\0")
    return form


def _spelled_out(form: str, parts: Sequence[Part]) -> str:
    if "\0" in form:
        files = dict.fromkeys(name for part in parts for name in part.sheets)
        form = form.replace("\0", listed(files, "or"))
    # The NULs keep the spaces around each file's name.
    words = _FILE.split(form)
    return "".join(
        code(each) if at % 2 else literal(f"\0{each}\0").strip("\0")
        for at, each in enumerate(words)
    )
