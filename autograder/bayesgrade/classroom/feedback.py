"""A student's own folder: what they may see once marks are published."""

import json
from copy import replace

from bayesgrade.classroom.overrides import Entries
from bayesgrade.intake import names
from bayesgrade.intake.submission import Submission
from bayesgrade.reports import gradescope
from bayesgrade.reports.outline import marks, outline
from bayesgrade.reports.page import page
from bayesgrade.reports.templates import template
from bayesgrade.result import Result
from bayeskit.text.decoding import NotText, decode_text

_CAN_HOLD_SCRIPTS = (".html", ".svg")


def feedback_files(result: Result, entries: Entries, work: Submission) -> dict[str, bytes]:
    shown, results = outline(result, "student"), gradescope.results(result)
    results["tests"] = [each for each in results["tests"] if each["visibility"] != "hidden"]
    if any(each.show.marks == "hidden" for each in result.questions):
        del results["score"]
    elif entries.score is not None:
        total = sum(each.marks for each in result.questions)
        shown = replace(shown, standing=f"{marks(entries.score)}/{marks(total)}, set by the staff")
        results["score"] = entries.score
    files = {
        "feedback.html": page(shown).encode(errors="replace"),
        "results.json": json.dumps(results, allow_nan=False).encode(),
    }
    if result.marks("pending") or result.unsettled:
        # For whoever marks the written parts, who would otherwise search the download.
        for at, path in enumerate(work.attachments, 1):
            name, content = f"attached-{at}-{names.name_of(path)[-50:]}", work.files[path]
            if names.suffix_of(path) in _CAN_HOLD_SCRIPTS:
                name, content = (
                    f"{name.removesuffix('.html')}.html",
                    _without_scripts(path, content),
                )
            files[name] = content
    return files


def _without_scripts(path: str, content: bytes) -> bytes:
    """A page that shows the student's page or drawing, and lets it run and load nothing."""
    try:
        text = decode_text(content)
    except NotText as error:
        text = f"This file {error}."
    html = template("classroom/attachment.html").render(title=names.shown(path), text=text)
    return html.encode(errors="replace")
