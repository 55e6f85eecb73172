"""The handout and the key, from the same source as the marks."""

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.packing import Files
from bayesgrade.reports.terminal import note_lines


def handout_files(compiled: Compiled) -> Files:
    lines = [compiled.source.text("handout.md").strip(), "", "## Marks", ""]
    lines += [f"- `{p.question.id}`, {p.question.marks:g} marks. {p.form}" for p in compiled.parts]
    return {"handout.md": "\n".join([*lines, "", compiled.assignment.credit, ""]).encode()}


def key_files(compiled: Compiled) -> Files:
    lines = [f"# {compiled.suite.title}: the key"]
    for part in compiled.parts:
        lines += ["", f"## {part.question.id}", "", *(f"    {t}" for t in note_lines(part.worked))]
    return {"key.md": "\n".join([*lines, ""]).encode()}
