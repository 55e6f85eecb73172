"""What follows the story: the marks, what to hand in and in which formats, and the self-test."""

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.handout import formats
from bayesgrade.authoring.handout.scheme import scheme
from bayesgrade.authoring.handout.writing import Draft, code, fenced, listed, literal
from bayesgrade.course import describe
from bayesgrade.questions.answers import FILE as ANSWERS
from bayesgrade.sandbox.library_notices import usable_libraries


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
    if files := [code(name) for name in wanted.networks]:
        items.append(f"{listed(files)}, with your network{'s' * (len(files) > 1)}.")
    if ANSWERS in compiled.sheets:
        items.append(f"{code(ANSWERS)}, with your answers.")
    traces = [code(name) for name in formats.trace_files(compiled)]
    if wanted.module:
        ways = [f"{code(f'{wanted.module}.py')}, or the notebook {code(f'{wanted.module}.ipynb')}"]
        ways += ["`run.sh` and the source of a program in another language"] * wanted.program
        ways += [f"the steps written by hand, in {listed(traces)}"] if traces else []
        options = "".join(f"\n  - {way}" for way in ways)
        items.append(f"One of these:{options}" if len(ways) > 1 else f"{ways[0]}.")
    elif traces:
        items.append(f"{listed(traces)}, with the steps of variable elimination.")
    written = [part for part in compiled.parts if part.question.kind == "written"]
    if attached := [code(part.question.id) for part in written if part.answer is None]:
        items.append(f"A write-up, such as a PDF, for {listed(attached)}.")
    blocks = [
        "## What to hand in",
        "Upload your work as separate files, or as one zip:",
        "\n".join(f"- {item}" for item in items),
    ]
    if wanted.module:
        unit = "second" if rules.seconds == 1 else "seconds"
        limits = (
            f"Your code is run by Python 3.15, with {listed(map(code, usable_libraries(rules)))}. "
        )
        limits += f"Each call of your code has {rules.seconds:g} {unit}."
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
    kinds = {part.question.kind for part in compiled.parts}
    if "unittest" in kinds:
        about.append("Tests that run when you hand in your work are not in the kit.")
    if compiled.suite.wanted.module and kinds & {"function", "trace", "steps"}:
        about.append(
            "Your code is tried on practice cases; it is marked on hidden cases of the same kinds."
            " Add `--debug` to use breakpoints."
        )
    if compiled.sheets:
        about.append(
            "For the answers that you write out, the self-test shows how each was read,"
            " but cannot say whether it is right."
        )
    return [
        "## Test your work",
        "Unzip the kit, and run these in its folder, with Python 3.15:",
        fenced("python -m pip install -r requirements.txt\npython check.py"),
        " ".join(about),
    ]
