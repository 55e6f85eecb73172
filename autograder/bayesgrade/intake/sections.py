"""Finds networks and traces that were written inside another file, under their questions' ids."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from bayesgrade.intake import names

ANSWERS = "answers.txt"


def split_sections(text: str, places: Mapping[str, str], is_answers: bool) -> dict[str, str]:
    r"""The part of the text that belongs in each wanted file. `places` has each question's file.

    Every line keeps its number, so that feedback can point to it. What is under no heading belongs
    in answers.txt.

    >>> split_sections("a) Rain\nb: 0.5", {"a": "net.txt", "b": "answers.txt"}, True)
    {'net.txt': 'Rain', 'answers.txt': '\nb: 0.5'}
    """
    heading, files = _headings(tuple(places.items()), is_answers)
    sections: dict[str, list[str]] = {}
    file = ANSWERS
    for number, line in enumerate(text.split("\n")):
        if (found := heading.match(line)) and _is_heading(found, files):
            file = files[_key(found["label"])][0]
            if file != ANSWERS:
                line = line[found.end() :].strip()
        lines = sections.setdefault(file, [])
        lines += [*[""] * (number - len(lines)), line]
    return {file: "\n".join(lines) for file, lines in sections.items() if _has_work(lines)}


def has_headings(text: str, places: Mapping[str, str]) -> bool:
    heading, files = _headings(tuple(places.items()), False)
    found = map(heading.match, text.split("\n"))
    return any(each and _is_heading(each, files) for each in found)


def _has_work(lines: list[str]) -> bool:
    return any(line.strip() and not line.lstrip().startswith("#") for line in lines)


def _is_heading(found: re.Match[str], files: Mapping[str, tuple[str, str]]) -> bool:
    """A network or a trace may have a line such as `B = 1` or `C`, which is no question's id."""
    file, label = files[_key(found["label"])]
    alone, mark = not found.string[found.end() :].strip(), found["mark"] or ""
    if found["comment"] and not alone:
        return False
    if found["word"] or found["comment"] or len(label) > 2 or ")" in mark:
        return bool(mark or alone or file == ANSWERS)
    exact = found["label"] == label
    return (exact and bool(mark or alone or file == ANSWERS)) or (file == ANSWERS and mark == ".")


@lru_cache(maxsize=8)
def _headings(
    places: tuple[tuple[str, str], ...], is_answers: bool
) -> tuple[re.Pattern[str], dict[str, tuple[str, str]]]:
    """The pattern of a heading, and each label's file and exact spelling."""
    files = {_key(label): (file, label) for label, file in _labels(dict(places), is_answers)}
    spellings = (
        r"[ ._-]?".join(map(re.escape, re.findall(r"\d+|[^\W\d_]+", label)))
        for _, label in sorted(files.values(), key=lambda each: -len(each[1]))
    )
    pattern = (
        r"[-=*_ \t]{0,40}+(?P<comment>#++[ \t]*+)?[*_`]{0,3}"
        r"(?P<word>(?:question|part|query|trace for|trace|network for|q)\.? ?)??\(?"
        rf"(?P<label>{'|'.join(spellings)})(?![^\W_])(?!\.\w)[*_`]{{0,3}}"
        r"(?: ?\(\d[\d.]* (?:marks?|points?)\))?"
        r"(?P<mark>\)[.:]?|[ \t]?:|\.(?!\d))?(?:[-=*_ \t]++$|\*\*)?"
    )
    return re.compile(pattern, re.I | re.A), files


def _labels(places: Mapping[str, str], is_answers: bool) -> Iterator[tuple[str, str]]:
    """Later ones count before earlier ones."""
    others = {id: file for id, file in places.items() if file != ANSWERS}
    if not is_answers:
        # In a file of traces, `Part a` stands for `a.steps`.
        yield from ((id.partition(".")[0], file) for id, file in others.items())
    for file in others.values():
        yield file, file
        if "_" in file:
            yield names.stem_of(file), file
    yield from places.items()


def _key(label: str) -> str:
    return re.sub(r"[\W_]", "", label).casefold()
