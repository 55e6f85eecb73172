"""What follows the story: the marks, what to hand in and in which formats, and the self-test."""

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.handout import formats
from bayesgrade.authoring.handout.scheme import scheme
from bayesgrade.authoring.handout.writing import Draft, code, fenced, literal
from bayesgrade.course import describe
from bayesgrade.questions.kind import is_marked_by_person
from bayesgrade.sandbox.library_notices import usable_libraries
from bayesgrade.wording import counted, listed


def instructions(compiled: Compiled) -> Draft:
    credit = compiled.assignment.credit
    blocks = [
        *scheme(compiled.parts),
        *_hand_in(compiled),
        *_course_rules(compiled),
        *_self_test(compiled),
        *formats.formats(compiled),
        *(["---", literal(credit)] if credit else []),
    ]
    text = "\n\n".join(filter(None, blocks)) + "\n"
    return Draft(text, compiled.source.folder / "assignment.toml")


def _hand_in(compiled: Compiled) -> list[str]:
    wanted, rules = compiled.suite.wanted, compiled.suite.rules
    items = []
    in_place_of_code: dict[str, list[str]] = {}
    for name, sheet in compiled.sheets.items():
        if wanted.module and sheet.replaces_code:
            in_place_of_code.setdefault(sheet.holds, []).append(code(name))
        elif sheet.holds:
            items.append(f"{code(name)}, with {sheet.holds}.")
    if wanted.module:
        ways = [f"{code(f'{wanted.module}.py')}, or the notebook {code(f'{wanted.module}.ipynb')}"]
        if wanted.program:
            ways.append("`run.sh` and the source of a program in another language")
        ways += [f"{listed(names)}, with {what}" for what, names in in_place_of_code.items()]
        options = "".join(f"\n  - {way}" for way in ways)
        items.append(f"One of these:{options}" if len(ways) > 1 else f"{ways[0]}.")
    by_person = [part for part in compiled.parts if is_marked_by_person(part.question)]
    if attached := [code(p.question.id) for p in by_person if p.answer is None and not p.sheets]:
        items.append(f"A write-up, such as a PDF, for {listed(attached)}.")
    blocks = [
        "## What to hand in",
        "Upload your work as separate files, or as one zip:",
        "\n".join(f"- {item}" for item in items),
    ]
    if wanted.module:
        limits = (
            f"Your code is run by Python 3.15, with {listed(map(code, usable_libraries(rules)))}. "
        )
        limits += f"Each call of your code may take {counted(rules.seconds, 'second')}."
        if banned := {name.casefold(): name for name in reversed(rules.forbidden)}:
            limits += f" It may not import {listed(map(code, sorted(banned.values())), 'or')}."
        if rules.frames:
            limits += " Factors are passed and returned as pandas DataFrames."
        blocks.append(limits)
    return blocks


def _course_rules(compiled: Compiled) -> list[str]:
    rules = describe(compiled.suite.key.course) if compiled.suite.key else []
    return [literal(" ".join(rules))]


def _self_test(compiled: Compiled) -> list[str]:
    about = [f"To check one question, name it: `python check.py {compiled.parts[0].question.id}`."]
    about += filter(None, dict.fromkeys(part.handout.self_test for part in compiled.parts))
    if compiled.sheets:
        about.append(
            "For your written answers, the self-test shows how each one was read."
            " It cannot tell you whether they are right."
        )
    return [
        "## Test your work",
        "Unzip the kit, and run these in its folder, with Python 3.15:",
        fenced("python -m pip install -r requirements.txt\npython check.py"),
        " ".join(about),
    ]
