"""A parameter's `generator`, which makes data files, and its `check`, which can reject a draw.

Neither script sees the questions, so no edit to marks or wording changes what they return.
"""

from collections.abc import Mapping
from copy import replace
from posixpath import normpath

from bayesgrade.authoring.file_sets import Files
from bayesgrade.authoring.parameters import Parameter, Value, plain
from bayesgrade.authoring.source import Source
from bayesgrade.errors import UserError
from bayesgrade.wording import listed
lazy from bayesgrade.authoring.folder_scripts import call_script

SUFFIXES = (".csv", ".tsv", ".json", ".txt")
"""Other files, such as pictures and code, are always read from the folder."""


def with_generated_files(parameters: Mapping[str, Parameter], source: Source) -> Source:
    """At a parameter's usual value, a file that is in the folder is used as it is."""
    source = replace(source, generated={})
    files: Files = {}
    for name, parameter in parameters.items():
        if not parameter.generator:
            continue
        script, value = source.path(parameter.generator), source.values[name]
        made = usual = _generate(parameter.generator, source.usual[name], source)
        stored = {file: source.content(file) for file in usual if source.path(file).is_file()}
        if value == source.usual[name]:
            made = usual | stored
        else:
            for file, content in stored.items():
                if content.splitlines() != usual[file].splitlines():
                    raise UserError(
                        f"{source.path(file)}: this file is not what {script.name} gives for the "
                        f"usual value of {name}, and a draw would replace it. To use your own "
                        f"data, remove the parameter {name}. To use the script's, delete the file."
                    )
            made = _generate(parameter.generator, value, source)
        if made.keys() != usual.keys():
            raise UserError(f"{script}: every draw must give the same files: {listed([*usual])}")
        for file in sorted(made.keys() & files.keys()):
            raise UserError(f"{script}: another parameter also generates {file}. Rename one.")
        files |= made
    return replace(source, generated=files)


def check_draw(parameters: Mapping[str, Parameter], source: Source, usual: Source) -> None:
    """Raise UserError if a script rejects the values. It runs only if its parameter was drawn."""
    checks = dict.fromkeys(
        (each.check, _owner(name))
        for name, each in parameters.items()
        if each.check and source.values[name] != usual.values[name]
    )
    for script, owner in checks:
        draw, published = _as_seen_by(owner, source), _as_seen_by(owner, usual)
        if reason := call_script(source, script, "reject", [draw, published], _reason):
            raise UserError(f"{source.path(script)} rejects these values: {reason}")


def _generate(script: str, value: Value, source: Source) -> Files:
    return call_script(source, script, "generate", [plain(value)], _files)


def _files(result: object) -> Files:
    if not isinstance(result, dict) or not result:
        raise TypeError(f"return a dict of each file's text by its name, not {result!r:.60}")
    for name, text in result.items():
        if not isinstance(name, str) or not name.endswith(SUFFIXES):
            raise ValueError(f"the name {name!r} must end in {listed(SUFFIXES, 'or')}")
        if not isinstance(text, str):
            raise TypeError(f"{name} must be a str, not {text!r:.60}")
    return {normpath(name): text.encode() for name, text in result.items()}


def _reason(result: object) -> str:
    if result is not None and not isinstance(result, str):
        raise TypeError(f"return the reason as a str, or None to accept, not {result!r:.60}")
    return result or ""


def _owner(name: str) -> str:
    """
    >>> _owner("[rover]terrain"), _owner("terrain")
    ('[rover]', '')
    """
    return name[: name.rfind("]") + 1]


def _as_seen_by(owner: str, source: Source) -> dict[str, int | float | str]:
    """One assignment's values under its own names for them, and the generated files."""
    names = [name for name in source.values if _owner(name) == owner]
    values = {name.removeprefix(owner): plain(source.values[name]) for name in names}
    return values | {name: source.as_written(name) for name in source.generated}
