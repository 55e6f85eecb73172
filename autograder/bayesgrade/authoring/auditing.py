"""Hands in each known mistake, and each slightly wrong table, to see which lose marks."""

import re
from collections.abc import Iterable, Iterator, Mapping
from copy import replace
from dataclasses import dataclass
from functools import partial
from itertools import product
from types import FunctionType
from typing import Any

from bayesgrade.authoring.code.own_code import errors_in_script
from bayesgrade.authoring.compiling import Compiled, compile_entry
from bayesgrade.authoring.parts import Part
from bayesgrade.errors import UserError
from bayesgrade.intake.submission import Code, Submission, Text
from bayesgrade.marking import mark
from bayesgrade.progress import with_progress
from bayesgrade.questions.answers import FILE as ANSWERS
from bayesgrade.result import Result
from bayesgrade.sandbox.local import LocalRunner
from bayeskit.netfile import write_network
from bayeskit.network import Network, Node

NUDGE = 0.05
_CALLS_IN_A_MARKING = 6
"""Marking with one mistake may take as long as this many calls."""


@dataclass(frozen=True)
class Finding:
    """What one way of making a mistake gets, with everything else right."""

    mistake: str
    place: str
    """The function or question in which it is made."""
    lost: dict[str, float]
    """The marks lost, by question."""
    named: tuple[str, ...]


def code_findings(compiled: Compiled) -> Iterator[Finding]:
    topic = compiled.source.topic
    if topic is None:
        return
    for variation in with_progress(topic.variations, "Trying code", "mistakes"):
        if variation.function in compiled.suite.wanted.functions:
            # A right function may never finish when one that it calls is wrong.
            doing = partial("with the mistake {}, ".format, variation.mistake.id)
            seconds = _CALLS_IN_A_MARKING * topic.solution.seconds
            with errors_in_script(topic.solution.path, 1, doing, seconds):
                result = marked(compiled, {}, {}, (), {variation.function: variation.wrong})
            yield _finding(variation.mistake.id, variation.function, result)


def answer_findings(compiled: Compiled) -> Iterator[Finding]:
    for id, part in with_progress(compiled.source.parts.items(), "Trying answers", "questions"):
        for attempt in part.attempts:
            answers = {} if attempt.answer is None else {id: attempt.answer}
            yield _finding(attempt.mistake, id, marked(compiled, answers, attempt.sheets, [id]))


def uncaught(compiled: Compiled) -> list[str]:
    """A quick audit for the build: the mistakes that lose no marks in any of their forms."""
    caught: dict[str, bool] = {}
    for finding in answer_findings(compiled):
        caught[finding.mistake] = caught.get(finding.mistake, False) or bool(finding.lost)
    for part in compiled.parts:
        for mistake, is_caught in part.catches.items():
            caught[mistake] = caught.get(mistake, False) or is_caught
    return [mistake for mistake, is_caught in caught.items() if not is_caught]


def unnoticed_entries(compiled: Compiled) -> Iterator[tuple[str, str]]:
    """Each network file and row that a student could have wrong by NUDGE, and lose nothing."""
    for file, network in compiled.source.networks.items():
        asking = [
            id
            for id, part in compiled.source.parts.items()
            if part.network and part.network.file == file
        ]
        for row, nudged in with_progress(_nudged(network), "Trying tables", "rows"):
            # Compiling is the slow part, and a question that marks the table itself needs none.
            if asking and _loses(marked(compiled, {}, {file: write_network(nudged)}, asking)):
                continue
            source = replace(compiled.source, networks={file: nudged}, readers={})
            entries = dict.fromkeys(compiled.source.readers[file])
            try:
                parts = [
                    part
                    for id in entries
                    if id in compiled.assignment.questions
                    for part in compile_entry(id, compiled.assignment, source)
                ]
            except UserError:
                continue  # The answers moved so far that the question no longer builds.
            if parts and not _loses(_handed_in(compiled, parts, file, nudged)):
                yield file, row


def _loses(result: Result) -> bool:
    return bool(_finding("", "", result).lost)


def _handed_in(compiled: Compiled, parts: list[Part], file: str, network: Network) -> Result:
    answers = {part.question.id: part.answer for part in parts if part.answer is not None}
    sheets = {name: sheet.solution for part in parts for name, sheet in part.sheets.items()}
    if file in sheets:
        sheets[file] = write_network(network)
    return marked(compiled, answers, sheets, [part.question.id for part in parts])


def _nudged(network: Network) -> Iterator[tuple[str, Network]]:
    """The slices of a dynamic network have one table between them, so they move together."""
    slices: dict[object, list[Node]] = {}
    for name, node in network.nodes.items():
        if node.kind == "chance" and len(node.states) > 1:
            slices.setdefault((re.sub(r"_\d+$", "_", name), *node.table), []).append(node)
    for alike in slices.values():
        name, node = alike[0].name, alike[0]
        settings = product(*(network.nodes[parent].states for parent in node.parents))
        for at, setting in enumerate(settings):
            given = ", ".join(map("=".join, zip(node.parents, setting, strict=True)))
            changed = Network(network.nodes | {each.name: _moved(each, at) for each in alike})
            yield f"P({name} | {given})" if given else f"P({name})", changed


def _moved(node: Node, row: int) -> Node:
    """Move some probability from the row's likeliest state to the next one."""
    table, start, size = list(node.table), row * len(node.states), len(node.states)
    likeliest = max(range(size), key=lambda state: table[start + state])
    amount = min(NUDGE, table[start + likeliest])
    table[start + likeliest] -= amount
    table[start + (likeliest + 1) % size] += amount
    return replace(node, table=tuple(table))


def marked(
    compiled: Compiled,
    answers: Mapping[str, str],
    sheets: Mapping[str, str],
    only: Iterable[str],
    functions: Mapping[str, Any] | None = None,
) -> Result:
    """The model solution, with some answers, files or functions replaced."""
    parts, topic = compiled.source.parts, compiled.source.topic
    lines = {id: part.answer for id, part in parts.items() if part.answer is not None} | dict(
        answers
    )
    texts = {name: sheet.solution for name, sheet in compiled.sheets.items()} | dict(sheets)
    texts[ANSWERS] = "".join(f"{id}: {answer}\n" for id, answer in lines.items())
    handed_in = {name: Text(name, text) for name, text in texts.items() if text}
    submission = Submission(code=Code("", {}) if topic else None, texts=handed_in)
    model = topic.model if topic else {}
    runner = LocalRunner(
        _with(model, functions or {}), replace(compiled.suite.rules, frames=False), model
    )
    return mark(compiled.suite, submission, runner, list(only))


def _with(model: Mapping[str, Any], functions: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of the model's module in which its other functions call these in place of its own."""
    namespace = dict(model)
    for name, item in model.items():
        if isinstance(item, FunctionType) and item.__globals__ is model:
            namespace[name] = FunctionType(item.__code__, namespace, name, item.__defaults__)
            namespace[name].__kwdefaults__ = item.__kwdefaults__
    namespace.update(functions)
    return namespace


def _finding(mistake: str, place: str, result: Result) -> Finding:
    judged = [(each, each.verdict) for each in result.questions if each.verdict]
    lost = {
        question.id: question.marks - verdict.score
        for question, verdict in judged
        if verdict.status == "marked" and verdict.score < question.marks
    }
    named = dict.fromkeys(name for _, verdict in judged for name in verdict.mistakes)
    return Finding(mistake, place, lost, tuple(named))
