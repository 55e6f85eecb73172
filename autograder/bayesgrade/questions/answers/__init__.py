"""answers.txt: one `question id: answer` a line, which may continue on the lines below."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import cast
lazy from difflib import SequenceMatcher

from bayesgrade.questions.work import Work
from bayesgrade.result import Note, Practice
from bayeskit.text.expression import ExpressionError, quote
from bayeskit.text.numbers import NumberError

FILE = "answers.txt"
LONGEST = 20_000
"""The characters in one answer: several pages, where a grid of utilities takes a few hundred."""
MOST_LINES = 10_000

_COMMENT = re.compile(r"(?:^|(?<=\s))#.*")
_BULLET = r"(?:[-*+•◦▪‣–—>]\s*|\d{1,3}[.)]\s+)"
_HEADING = re.compile(
    r"[-=_*~`]{3,}\w*|[-=*\s]*(?:part|question|section|task|problem|exercise|step)\s+"
    r"(?:\d[\w.]*|[a-z]|[ivx]+)\s*(?:\([^()]*\))?[-=*:.\s]*",
    re.I,
)
_LABEL = re.compile(rf"{_BULLET}??\(?([\w.-]{{1,40}})\s*(?::|\)\s)")


class Unreadable(ValueError):
    """Why an answer cannot be marked. The message does not depend on the right answer."""


class Hedged(Unreadable):
    """Several answers were given where one was asked for."""


class PartlyRead(Unreadable):
    """Some of the answer could not be read. The rest, `readable`, is still marked."""

    def __init__(self, message: str, readable: object) -> None:
        super().__init__(f"{_sentence(message)} The rest of the answer was read.")
        self.readable = readable


@dataclass(frozen=True)
class Answer:
    """`text` has no comments, and its line `i` is line `line + i` of the file."""

    text: str = ""
    line: int = 0
    problem: str = ""
    """Why there is no text, for the student."""
    path: str = FILE


@dataclass
class _Entry:
    id: str
    line: int
    indent: int
    separator: str
    exact: bool
    """Whether the id is in the case that the assignment gives it."""
    lines: list[str] = field(default_factory=list)

    def answer(self, path: str) -> Answer:
        skipped = next((at for at, line in enumerate(self.lines) if line.strip()), 0)
        return Answer("\n".join(self.lines).strip(), self.line + skipped, path=path)


UNREADABLE = (Unreadable, ExpressionError, NumberError)


def answer(work: Work, question_id: str) -> Answer:
    """What the student wrote for one question, or why there is nothing to mark."""
    handed_in = work.submission.texts.get(FILE)
    if handed_in is None:
        return Answer(problem=work.submission.missing.get(FILE, f"{FILE} was not handed in."))
    ids = [question.id for question in work.suite.questions]
    return work.once(FILE, lambda: read_answers(handed_in.text, ids, handed_in.path))[question_id]


def markable[T](work: Work, question_id: str, read: Callable[[str], T]) -> T | None:
    """As much of the answer as `read` understands. `practise_reading` says what it does not."""
    return _reading(work, question_id, read)[0]


def practise_reading[T](
    work: Work, question_id: str, read: Callable[[str], T], write: Callable[[T], str]
) -> Practice:
    """Say how the answer was understood, so that a misreading shows before the deadline."""
    understood, problem = _reading(work, question_id, read)
    if understood is None or problem:
        return Practice("unread", (Note(problem, "marks"),))
    return Practice("read", (Note(f"Read as {write(understood)}.", "marks"),))


def _reading[T](work: Work, question_id: str, read: Callable[[str], T]) -> tuple[T | None, str]:
    def attempt() -> tuple[T | None, str]:
        given = answer(work, question_id)
        if given.problem:
            return None, given.problem
        where, cause = f"{given.path}, line {given.line}", ""
        # What follows an empty line may be the rest of the answer, or a heading or a signature.
        for text in dict.fromkeys([given.text, given.text.split("\n\n")[0]]):
            try:
                return read(text), ""
            except PartlyRead as error:
                return cast(T, error.readable), f"{where}: {error}"
            except UNREADABLE as error:
                cause = cause or str(error)
                if isinstance(error, Hedged):
                    break
        return None, f"{where}: {_sentence(cause)}"

    return work.once((FILE, question_id), attempt)


def _sentence(message: str) -> str:
    return message if message.endswith((".", "?")) else f"{message}."


def read_answers(text: str, ids: Sequence[str], path: str = FILE) -> dict[str, Answer]:
    """An Answer for every id.

    >>> found = read_answers("My answers\\n- B) 0.5  # I think\\n", ["a", "b"])
    >>> found["b"].text, found["b"].line, found["a"].text
    ('0.5', 2, '')
    """
    lines = [_COMMENT.sub("", line).rstrip() for line in text.splitlines()]
    if len(lines) > MOST_LINES:
        return dict.fromkeys(ids, Answer(problem=f"{path} may have at most {MOST_LINES:,} lines."))
    openings = _openings(lines, ids)
    answered = {entry.id for entry in openings.values() if entry.lines[0]}
    entries: dict[str, list[_Entry]] = {id: [] for id in ids}
    unknown_ids: list[tuple[str, int]] = []
    current: _Entry | None = None
    for number, line in enumerate(lines, 1):
        if number in openings and not _continues(current, openings[number]):
            current = openings[number]
            entries[current.id].append(current)
        elif len(unknown_ids) < 100 and (label := _unknown_id(line, current, ids, answered)):
            unknown_ids.append((label, number))
            current = None
        elif current:
            current.lines.append("" if _HEADING.fullmatch(line.strip()[:200]) else line)
    return {id: _one_answer(id, entries[id], unknown_ids, path) for id in ids}


def _continues(current: _Entry | None, opening: _Entry) -> bool:
    """Whether a line such as `D=0, E=1: 0.2` is a row of the list below `b:`, and not d's."""
    if current is None or not current.exact or opening.exact or opening.separator not in ("=", ""):
        return False
    return not current.lines[0] and (len(current.lines) == 1 or bool(current.lines[-1]))


def _openings(lines: Sequence[str], ids: Sequence[str]) -> dict[int, _Entry]:
    """The lines that start an answer, by number."""
    ordered = sorted(ids, key=len, reverse=True)
    choices = "|".join(f"({_spellings(id)})" for id in ordered)
    opening = re.compile(
        rf"{_BULLET}??[*_`\"(\[]{{0,3}}(?:(?:question|part|q)\.? ?\(?)??(?:{choices})[*_`\"]{{0,3}}"
        r"(?: ?\(\d[\d.]* (?:marks?|points?)\))?"
        r"(?P<separator>\s*(?:[)\].]?\s?[:：]|=|[)\]])(?:\*\*)?|\.?(?:\s+[-–—](?=\s))?(?:\s|$))",
        re.I,
    )
    found: dict[str, list[_Entry]] = {}
    for number, line in enumerate(lines, 1):
        words = line.lstrip()
        if match := opening.match(words):
            at = next(at for at in range(len(ordered)) if match[at + 1] is not None)
            id, separator = ordered[at], match["separator"].strip("* \t")[-1:]
            entry = _Entry(id, number, len(line) - len(words), separator, match[at + 1] == id)
            entry.lines.append(words[match.end() :].strip())
            found.setdefault(id, []).append(entry)
    return {
        entry.line: entry for candidates in found.values() for entry in _real_openings(candidates)
    }


def _spellings(id: str) -> str:
    """A pattern by which `a.query` is also `a query`, and `2A` is also `2.a` and `2(a)`."""
    parts = re.findall(r"\d+|[^\W\d_]+", id) or [id]
    pattern = re.escape(parts[0])
    for before, part in pairwise(parts):
        pattern += r"[._-]" if before.isdigit() and part.isdigit() else r"[ ._-]?\(?"
        pattern += re.escape(part)
    return f"{re.escape(id)}|{pattern}"


def _real_openings(candidates: list[_Entry]) -> list[_Entry]:
    """Of the lines that begin with one id, those that are not part of some other answer.

    With a question called `b`, the lines `B = 1` and `  B: 0.3` may belong to a list or a reason.
    """
    punctuated = [entry for entry in candidates if entry.separator in (":", "：", "=", ")", "]")]
    if not punctuated:
        return [entry for entry in candidates if not entry.id.isdigit() or entry.separator == "."][
            :1
        ]
    margin = min(entry.indent for entry in punctuated)
    outer = [entry for entry in punctuated if entry.indent <= margin + 1]
    if any(entry.exact for entry in outer):
        return [entry for entry in outer if entry.exact or entry.separator != "="]
    return outer


def _unknown_id(line: str, current: _Entry | None, ids: Sequence[str], answered: set[str]) -> str:
    """The label of a line that is meant to start an answer, but is not the id of a question."""
    words = line.lstrip()
    match = _LABEL.match(words)
    if not match or (current and len(line) - len(words) > current.indent):
        return ""
    label = match[1]
    if any(_similar(label, id) for id in ids if id not in answered):
        return label
    is_word = label.isalpha() and len(label) > 1
    if is_word or (current and not current.lines[0]):
        return ""
    return label if any(_shape(label) == _shape(id) for id in ids) else ""


def _shape(label: str) -> str:
    return re.sub(r"\d+", "0", re.sub("[A-Z]+", "A", re.sub("[a-z]+", "a", label)))


def _similar(label: str, id: str) -> bool:
    matcher = SequenceMatcher(None, label.casefold(), id.casefold())
    return matcher.quick_ratio() >= 0.8 and matcher.ratio() >= 0.8


def _one_answer(
    id: str, entries: list[_Entry], unknown_ids: list[tuple[str, int]], path: str
) -> Answer:
    written = [given for entry in entries if (given := entry.answer(path)).text]
    if not written:
        line = entries[0].line if entries else 0
        problem = f"{path} has no answer to {id}. "
        problem += f"Write it on line {line}." if line else f'Add a line that starts "{id}:".'
        if unknown_ids:
            label, at = next(
                (found for found in unknown_ids if _similar(found[0], id)), unknown_ids[0]
            )
            guess = f" Did you mean {id}?" if _similar(label, id) else ""
            problem += (
                f" Line {at} starts with {quote(label)}, which is not the id of a question.{guess}"
            )
        return Answer(line=line, problem=problem, path=path)
    first = written[0]
    for other in written[1:]:
        if other.text.casefold().split() != first.text.casefold().split():
            problem = f"{path} answers {id} differently on lines {first.line} and {other.line}."
            return Answer(line=first.line, problem=f"{problem} Keep one of them.", path=path)
    if len(first.text) > LONGEST:
        problem = f"{path}, line {first.line}: an answer may have at most {LONGEST:,} characters."
        return Answer(line=first.line, problem=problem, path=path)
    return first
