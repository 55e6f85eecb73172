"""Cuts answers.txt into answers: one `question id: answer` a line, and any lines below it."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
lazy from difflib import SequenceMatcher

from bayeskit.text.expression import quote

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
_FOOTER = re.compile(
    r"[-*_\s]*(?:(?:(?:student|full|my) )?(?:name|id|e-?mail)|student(?: n(?:umber|o\.?))?|date"
    r"|collaborators?|course|signed|signature)[*_\s]*[:=#](?! ?-?\d*\.\d+$).*"
    r"|[-*_\s]*(?:time|hours) (?:spent|taken)[*_\s]*[:=].*"
    r"|(?:submitted (?:by|on)|sent from my|(?:i )?(?:worked|collaborated) with) .*"
    r"|page \d+(?: of \d+)?"
    r"|(?:thanks|thank you|regards|cheers|the end|end of \w+)\b[\w ,]{0,20}\W*",
    re.I,
)
_TITLE = re.compile(r"\s*#.*\(\d[\d.]* marks?\)")
"""The first of the comments that the template puts above a question."""


@dataclass(frozen=True)
class Answer:
    """Line `i` of `text` is line `line + i` of the file. Only prose keeps its comments."""

    text: str = ""
    line: int = 0
    problem: str = ""
    """Why there is no text, for the student."""
    path: str = FILE
    doubtful: tuple[tuple[int, str], ...] = ()
    """With a problem: what was written and may be the answer, each part after its line number."""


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


def read_answers(
    text: str, ids: Sequence[str], path: str = FILE, prose: Collection[str] = ()
) -> dict[str, Answer]:
    """An Answer for every id. The answers to the ids in `prose` are kept as they were written.

    >>> found = read_answers("My answers\\n- B) 0.5  # I think\\n", ["a", "b"])
    >>> found["b"].text, found["b"].line, found["a"].text
    ('0.5', 2, '')
    """
    written = [line.rstrip() for line in text.splitlines()]
    if len(written) > MOST_LINES:
        problem = f"{path} may have at most {MOST_LINES:,} lines."
        start = ((1, "\n".join(written[:100])[:LONGEST]),)
        return dict.fromkeys(ids, Answer(problem=problem, path=path, doubtful=start))
    lines = [_COMMENT.sub("", line).rstrip() for line in written]
    openings = _openings(lines, ids, prose)
    answered = {entry.id for entry in openings.values() if entry.lines[0]}
    entries: dict[str, list[_Entry]] = {id: [] for id in ids}
    unknown_ids: list[tuple[str, int]] = []
    current: _Entry | None = None
    for number, (line, whole) in enumerate(zip(lines, written, strict=True), 1):
        if number in openings and not _continues(current, openings[number]):
            current = openings[number]
            entries[current.id].append(current)
            if current.id in prose:
                current.lines[0] = (current.lines[0] + whole[len(line) :]).strip()
        elif current and current.id in prose:
            current.lines.append(whole)
        elif len(unknown_ids) < 100 and (label := _unknown_id(line, current, ids, answered)):
            unknown_ids.append((label, number))
            current = None
        elif current:
            words = line.strip()[:200]
            is_footer = not line.startswith(" ") and _FOOTER.fullmatch(words)
            is_layout = is_footer or _HEADING.fullmatch(words)
            current.lines.append("" if is_layout else line)
    found = {}
    for id in ids:
        if id in prose:
            for entry in entries[id]:
                _drop_template_comments(entry.lines)
        given = [each for entry in entries[id] if (each := entry.answer(path)).text]
        if given:
            found[id] = _one_answer(id, given, id in prose)
        else:
            doubtful = _doubtful(id, entries[id], unknown_ids, written, bool(openings))
            found[id] = _no_answer(id, entries[id], unknown_ids, path, doubtful)
    return found


def _drop_template_comments(lines: list[str]) -> None:
    """Remove the comments at the end that introduce the next question."""
    for at in reversed(range(1, len(lines))):
        if _TITLE.fullmatch(lines[at]):
            del lines[at:]
            return
        if lines[at] and not lines[at].lstrip().startswith("#"):
            return


def _continues(current: _Entry | None, opening: _Entry) -> bool:
    """Whether a line such as `D=0, E=1: 0.2` is a row of the list below `b:`, and not d's."""
    if current is None or not current.exact or opening.exact or opening.separator not in ("=", ""):
        return False
    return not current.lines[0] and (len(current.lines) == 1 or bool(current.lines[-1]))


def _openings(
    lines: Sequence[str], ids: Sequence[str], prose: Collection[str]
) -> dict[int, _Entry]:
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
    real = [entry for candidates in found.values() for entry in _real_openings(candidates)]
    real.sort(key=lambda entry: entry.line)
    return {entry.line: entry for entry in _outside_prose(real, prose)}


def _outside_prose(openings: list[_Entry], prose: Collection[str]) -> list[_Entry]:
    """Without the lines of a written answer that only look like openings, such as `a) It is`."""
    last = {entry.id: entry for entry in openings}
    kept: dict[int, _Entry] = {}
    seen: set[str] = set()
    current: _Entry | None = None
    for entry in openings:
        if current and current.id in prose:
            elsewhere = entry.id in seen or last[entry.id] is not entry
            other_style = entry.separator != current.separator or entry.indent > current.indent
            is_sentence = len(re.findall(r"[^\W\d]{2,}", entry.lines[0])) > 1
            is_more_prose = entry.id in prose and entry.exact and not other_style
            if elsewhere and (other_style or is_sentence) and not is_more_prose:
                continue
            if is_sentence and other_style and not entry.separator:
                continue
        current = kept[entry.line] = entry
        seen.add(entry.id)
    return list(kept.values())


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


def _doubtful(
    id: str,
    entries: list[_Entry],
    unknown_ids: list[tuple[str, int]],
    lines: list[str],
    any_opening: bool,
) -> tuple[tuple[int, str], ...]:
    """For a question with no answer: the lines that may have been meant as one."""
    numbers = [at for label, at in unknown_ids if not entries or _similar(label, id)]
    numbers += [entry.line for entry in entries if re.search(r"#.*\d", lines[entry.line - 1])]
    if not entries:
        within = re.compile(rf"(?<!\S)\(?{re.escape(id)}[:)] ?\S")
        numbers += [
            at
            for at, line in enumerate(lines, 1)
            if (words := _COMMENT.sub("", line).strip())
            and (not any_opening or within.search(words, 1))
        ]
    return tuple((at, lines[at - 1][:LONGEST]) for at in sorted(set(numbers))[:50])


def _no_answer(
    id: str,
    entries: list[_Entry],
    unknown_ids: list[tuple[str, int]],
    path: str,
    doubtful: tuple[tuple[int, str], ...],
) -> Answer:
    line = entries[0].line if entries else 0
    problem = f"{path} has no answer to {id}. "
    problem += f"Write it on line {line}." if line else f'Add a line that starts "{id}:".'
    if any(at == line for at, _ in doubtful):
        problem += " Everything after a # is a comment."
    if unknown_ids:
        label, at = next((found for found in unknown_ids if _similar(found[0], id)), unknown_ids[0])
        guess = f" Did you mean {id}?" if _similar(label, id) else ""
        problem += (
            f" Line {at} starts with {quote(label)}, which is not the id of a question.{guess}"
        )
    return Answer(line=line, problem=problem, path=path, doubtful=doubtful)


def _one_answer(id: str, given: list[Answer], is_prose: bool) -> Answer:
    first, path = given[0], given[0].path
    others = [
        each for each in given if each.text.casefold().split() != first.text.casefold().split()
    ]
    if is_prose:
        return Answer("\n\n".join(each.text for each in (first, *others)), first.line, path=path)
    if others:
        problem = f"{path} answers {id} differently on lines {first.line} and {others[0].line}."
        problem += " Keep one of them."
    elif len(first.text) > LONGEST:
        problem = f"{path}, line {first.line}: an answer may have at most {LONGEST:,} characters."
    else:
        return first
    doubtful = tuple((each.line, each.text[:LONGEST]) for each in (first, *others[:10]))
    return Answer(line=first.line, problem=problem, path=path, doubtful=doubtful)
