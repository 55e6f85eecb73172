"""From whatever was handed in to a Submission."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from bayesgrade.intake import names
from bayesgrade.intake.choice import Choice, choose_code
from bayesgrade.intake.decoding import decode_text
from bayesgrade.intake.limits import Refused, Unreadable
from bayesgrade.intake.sources import survey
from bayesgrade.intake.submission import PICTURE, Submission, Wanted
from bayesgrade.intake.texts import DOCUMENT_SUFFIXES, PICTURE_SUFFIXES, Found, find_texts
from bayesgrade.intake.unpacking import Upload, unpack_files, unpack_path
from bayesgrade.wording import counted
lazy from bayesgrade.intake.embedded import with_embedded

_WRITE_UPS = ("writeup", "write-up", "write_up", "report")
_KIT_FILES = ("handout.html", "handout.md", "handout.pdf", "requirements.txt")
_MOST_UNREAD = 10


def read_submission(path: Path, wanted: Wanted) -> Submission:
    """Read a file, a folder or a zip. Only a path that does not exist raises, a UserError."""
    return _read(lambda: unpack_path(path), wanted)


def read_files(files: dict[str, bytes], wanted: Wanted) -> Submission:
    """Read files given by relative path, exactly as if they were in a folder."""
    return _read(lambda: unpack_files(files), wanted)


def _read(unpack: Callable[[], Upload], wanted: Wanted) -> Submission:
    script = f"{wanted.module}.py"
    try:
        upload = unpack()
    except Refused as cause:
        why = f"Your upload was not read: {cause}."
        return Submission(
            no_code=why,
            missing=dict.fromkeys(wanted.texts, why),
            notices=(why,),
            refused=why,
            misnamed=dict.fromkeys([script, *wanted.texts] if wanted.module else wanted.texts, ""),
        )
    found = survey(upload.files, wanted)
    files = _with_written(upload.files, found.written)
    choice = Choice(no_code="This assignment asks for no code.")
    if wanted.module:
        choice = choose_code(files, found, wanted)
    if choice.program:
        # A shell takes the carriage returns of a Windows editor for part of each command.
        with suppress(Unreadable):
            files[choice.program] = decode_text(files[choice.program]).encode()
    texts = find_texts(upload.files, found.written, wanted)
    others = _own_files(upload.files, texts, wanted)
    if wanted.places and not all(each.text for each in texts.values()):
        texts = with_embedded(texts, others, wanted)
    read = {name: each.text for name, each in texts.items() if each.text}
    wholly_read = {each.path for each in read.values()}
    wholly_read -= {each.path for each in read.values() if PICTURE in each.text}
    attachments = tuple(
        path
        for path, data in upload.files.items()
        if _is_attachment(path, wanted)
        and (path not in wholly_read or _is_write_up(path))
        and not (wanted.pictures and crc32(data) in wanted.pictures)
    )

    notices = [*choice.notices, *(notice for each in texts.values() for notice in each.notices)]
    if attachments:
        notices.append(f"Kept for a person to mark: {names.listed(attachments)}.")
    unread = [why for why in (upload.unread | found.unread).values() if why not in choice.no_code]
    notices += unread[:_MOST_UNREAD]
    if len(unread) > _MOST_UNREAD:
        notices.append(f"Also not read: {counted(len(unread) - _MOST_UNREAD, 'more file')}.")
    missing = {n: _with_cause(t.missing, n, upload) for n, t in texts.items() if not t.text}
    said = " ".join([*notices, *missing.values(), choice.no_code])
    if unused := [path for path in others if path not in said and path not in attachments]:
        notices += _unused(unused, choice, wanted)
    found_as = {script: choice.found_as} | {name: each.found_as for name, each in texts.items()}
    return Submission(
        files=files,
        code=choice.code,
        program=choice.program,
        no_code=_with_cause(choice.no_code, script, upload) if choice.no_code else "",
        texts=read,
        missing=missing,
        unread=tuple(
            name
            for name in missing
            # A text with no template is an alternative to the code.
            if texts[name].unread
            or (attachments and (wanted.texts[name] or not (choice.code or choice.program)))
        ),
        attachments=attachments,
        notices=tuple(notices),
        misnamed={name: path for name, path in found_as.items() if path is not None},
    )


def _own_files(
    files: Mapping[str, bytes], texts: Mapping[str, Found], wanted: Wanted
) -> dict[str, bytes]:
    """Those that are not Python, not from the kit, and not already read as a wanted text."""
    read = {each.text.path for each in texts.values() if each.text}
    from_kit = {*wanted.texts, *wanted.given, *_KIT_FILES}
    return {
        path: data
        for path, data in files.items()
        if path not in read
        and names.name_of(path) not in from_kit
        and names.suffix_of(path) not in (".py", ".ipynb")
        and not (wanted.pictures and crc32(data) in wanted.pictures)
    }


def _unused(paths: list[str], choice: Choice, wanted: Wanted) -> list[str]:
    if choice.program:
        return []  # They may all be its source.
    asked = [f"{wanted.module}.py", *wanted.texts] if wanted.module else list(wanted.texts)
    reason = f"this assignment asks for {names.listed(asked)}" if asked else "it is not a write-up"
    also = " Your code can still open such files." if choice.code else ""
    return [f"Not marked: {names.listed(map(names.shown, paths))}, because {reason}.{also}"]


def _with_written(files: dict[str, bytes], written: dict[str, bytes]) -> dict[str, bytes]:
    """The files, and those that notebooks write wherever their place is free."""
    merged = dict(files)
    folders = {folder for path in files for folder in names.folders_above(path)}
    for path, data in written.items():
        above = names.folders_above(path)
        if path not in folders and not any(folder in merged for folder in above):
            merged.setdefault(path, data)
            folders.update(above)
    return merged


def _with_cause(message: str, name: str, upload: Upload) -> str:
    """Put first why a file that may have been the wanted one, or held it, was not opened."""
    suffixes = (names.suffix_of(name), *names.ARCHIVE_SUFFIXES, ".zip")
    causes = [why for path, why in upload.unread.items() if path.lower().endswith(suffixes)]
    return " ".join([*causes[:2], message])


def _is_write_up(path: str) -> bool:
    return any(word in names.original_stem(path).lower() for word in _WRITE_UPS)


def _is_attachment(path: str, wanted: Wanted) -> bool:
    stem, suffix = names.original_stem(path).lower(), names.suffix_of(path)
    if stem == "handout" or names.name_of(path) in wanted.given:
        return False
    if suffix in (".txt", ".md", ".html", ".tex"):
        return _is_write_up(path)
    return suffix in DOCUMENT_SUFFIXES or suffix in PICTURE_SUFFIXES
