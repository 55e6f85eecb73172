"""Takes each wanted text that has no file of its own from a file that holds several."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from bayesgrade.intake import names
from bayesgrade.intake.limits import Unreadable
from bayesgrade.intake.sections import ANSWERS, has_headings, split_sections
from bayesgrade.intake.submission import Text, Wanted
from bayesgrade.intake.texts import PLAIN_SUFFIXES, Found, read_text

_MOST_FILES = 10


def with_embedded(
    texts: Mapping[str, Found], others: Mapping[str, bytes], wanted: Wanted
) -> dict[str, Found]:
    """`others` are the student's files that have not been read as anything."""
    found = dict(texts)
    lacking = {name for name, each in found.items() if not each.text}
    offers: dict[str, list[Text]] = {}
    if ANSWERS in found and (answers := found[ANSWERS].text):
        # Nothing is cut out for a text that has its own file, since it may be part of some prose.
        places = {id: name if name in lacking else ANSWERS for id, name in wanted.places.items()}
        sections = split_sections(answers.text, places, is_answers=True)
        rest = Text(answers.path, sections.pop(ANSWERS, ""))
        if sections:
            found[ANSWERS] = found[ANSWERS]._replace(text=rest)
        offers = {name: [Text(answers.path, text)] for name, text in sections.items()}
    for host in _hosts(others, wanted):
        for name, text in split_sections(host.text, wanted.places, is_answers=False).items():
            if name != ANSWERS or has_headings(text, wanted.places):
                offers.setdefault(name, []).append(Text(host.path, text))
    chosen = lacking & offers.keys()
    return found | {name: _chosen(name, found[name], offers[name]) for name in chosen}


def _hosts(files: Mapping[str, bytes], wanted: Wanted) -> Iterator[Text]:
    """The files of text that have a question's id as a heading."""
    paths = [path for path in files if names.suffix_of(path) in (*PLAIN_SUFFIXES, ".docx")]
    for path in sorted(paths, key=names.depth)[:_MOST_FILES]:
        with suppress(Unreadable):
            if has_headings(text := read_text(path, files[path], ANSWERS), wanted.places):
                yield Text(path, text)


def _chosen(name: str, own: Found, offers: list[Text]) -> Found:
    # A line such as "a: see traces.txt" only points to the work.
    offers = [each for each in offers if "\n" in each.text.strip()] or offers
    if own.unread and "\n" not in offers[0].text.strip():
        return own
    paths = names.listed(each.path for each in offers)
    if any(each.text.split() != offers[0].text.split() for each in offers):
        why = f"{paths} each have work for {name}, and it differs, so none was read. Keep one."
        return Found(None, why, found_as=own.found_as, unread=True)
    return Found(offers[0], notices=(f"Read {name} from {offers[0].path}.",))
