"""A student's own folder: what they may see once marks are published."""

import json
from dataclasses import replace

from bayesgrade.classroom.overrides import Entries
from bayesgrade.intake import names
from bayesgrade.intake.submission import Submission
from bayesgrade.reports import gradescope
from bayesgrade.reports.outline import marks, outline
from bayesgrade.reports.page import page
from bayesgrade.result import Result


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
    if result.marks("pending"):
        # For whoever marks the written parts, who would otherwise search the download.
        for at, path in enumerate(work.attachments, 1):
            files[f"attached-{at}-{names.name_of(path)[-50:]}"] = work.files[path]
    return files
