"""Which of the student's files to mark as their code."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from bayesgrade.intake import names
from bayesgrade.intake.modules import Imports, assemble
from bayesgrade.intake.names import listed
from bayesgrade.intake.sources import Source, Survey
from bayesgrade.intake.submission import Code, Wanted


class Choice(NamedTuple):
    code: Code | None = None
    program: str | None = None
    no_code: str = ""
    notices: tuple[str, ...] = ()
    found_as: str | None = None
    """The path, if it is not a name that was asked for; empty if nothing stands for the module."""


class _Candidate(NamedTuple):
    rank: tuple[int, ...]
    """Lowest first."""
    source: Source
    origins: dict[str, Source]
    """Where each wanted function that it offers is written."""


def choose_code(files: Mapping[str, bytes], found: Survey, wanted: Wanted) -> Choice:
    imports = Imports(found.sources, wanted.functions)
    candidates = _candidates(found.sources, imports, wanted)
    best = candidates[0] if candidates else None
    scripts = _launchers(files) if wanted.program else []
    if scripts and not (best and _outranks_launcher(best, files[scripts[0]], wanted)):
        return _choose_program(scripts, files, best)
    if not best:
        return _without_work(files, found, imports, wanted)
    if tied := _tied_with(best, candidates, wanted.functions):
        titles = listed(each.source.title for each in (best, *tied))
        return Choice(
            no_code=f"{titles} could each be your work, and they differ, so none was marked. "
            f"Hand in just one, named {wanted.module}.py.",
            found_as=_unless_expected(best.source, wanted),
        )

    main = best.source
    found_as = _unless_expected(main, wanted)
    notices = [f"Marked {main.title}" + (f" as {wanted.module}.py." if found_as else ".")]
    borrowed, origins = {}, dict(best.origins)
    for function in wanted.functions:
        offers = [each for each in candidates if function in each.origins]
        if function in origins or not offers:
            continue
        if tied := _tied_with(offers[0], offers, [function]):
            titles = listed(each.source.title for each in (offers[0], *tied))
            notices.append(f"{titles} each define {function}, so none was marked. Keep one.")
        else:
            borrowed[function], origins[function] = offers[0].source, offers[0].origins[function]
    used = {source.title: source for source in (main, *origins.values())}
    for title, source in list(used.items())[1:]:
        taken = listed(function for function, origin in origins.items() if origin is source)
        notices.append(f"Took {taken} from {title}.")
    notices += _repeats(main, wanted)
    unused = [
        source.title
        for source in (*found.sources, *found.closed)
        if source.title not in used and source.holds(wanted.functions) and not source.same_as(main)
    ]
    if unused or scripts:
        notices.append(f"Also handed in, but not marked: {listed([*unused, *scripts])}.")
    return Choice(assemble(main, borrowed, imports, wanted), None, "", tuple(notices), found_as)


def _candidates(sources: Sequence[Source], imports: Imports, wanted: Wanted) -> list[_Candidate]:
    candidates = []
    for source in sources:
        origins = {f: origin for f in wanted.functions if (origin := imports.origin(source, f))}
        expected = names.name_of(source.path).lower() in _expected(wanted, lower=True)
        whole = len(origins) == len(wanted.functions)
        if origins and (expected or whole or not _other_assignment(source, wanted)):
            rank = (
                (_is_starter(source, wanted),),
                (0, names.depth(source.path)) if expected else (1, 0),
                (-len(origins), -sum(f in o.kinds["def"] for f, o in origins.items())),
                (expected and source.notebook, expected and bool(source.written_by)),
            )
            candidates.append(_Candidate(sum(rank, ()), source, origins))
    # Of two that offer the same work, the one that holds it; a script before its notebook.
    return sorted(
        candidates,
        key=lambda each: (
            each.rank,
            sum(origin is not each.source for origin in each.origins.values()),
            each.source.notebook,
            bool(_unless_expected(each.source, wanted)),
            len(each.source.path),
        ),
    )


def _is_starter(source: Source, wanted: Wanted) -> bool:
    return bool(wanted.starter) and all(
        cell.text[found.start : found.end] in wanted.starter
        for cell, found in source.definitions
        if found.name in wanted.functions
    )


def _expected(wanted: Wanted, lower: bool = False) -> tuple[str, str]:
    module = wanted.module.lower() if lower else wanted.module
    return f"{module}.py", f"{module}.ipynb"


def _unless_expected(source: Source, wanted: Wanted) -> str | None:
    return None if names.name_of(source.path) in _expected(wanted) else source.path


def _tied_with(
    best: _Candidate, candidates: Sequence[_Candidate], functions: Sequence[str]
) -> list[_Candidate]:
    """Those that rank with the best, and have other work for one of its functions."""
    return [
        other
        for other in candidates
        if other.rank == best.rank
        and any(
            not best.origins[function].same_as(other.origins[function])
            for function in functions
            if function in best.origins and function in other.origins
        )
    ]


def _repeats(main: Source, wanted: Wanted) -> list[str]:
    cells: dict[str, dict[str, None]] = {}
    for cell, found in main.definitions:
        if found.kind == "def" and found.name in wanted.functions:
            cells.setdefault(found.name, {})[cell.label] = None
    return [
        f"{function} is defined in {len(labels)} cells. Marked the one in {list(labels)[-1]}. "
        "Delete the versions that you do not want."
        for function, labels in cells.items()
        if len(labels) > 1
    ]


def _other_assignment(source: Source, wanted: Wanted) -> str:
    """The module of which the file holds more than it does of the wanted one, if any."""
    written = source.kinds["def"] | source.kinds["stub"]
    ours = len(written.intersection(wanted.functions))
    for module, functions in wanted.elsewhere.items():
        theirs = len(written.intersection(functions).difference(wanted.functions))
        if theirs > ours or (theirs and names.original_stem(source.path).lower() == module):
            return module
    return ""


def _launchers(files: Mapping[str, bytes]) -> list[str]:
    paths = [
        path
        for path, data in files.items()
        if names.name_of(path).lower().endswith((".sh", ".sh.txt"))
        and names.original_stem(path).lower() == "run"
        and data.strip()
    ]
    return sorted(paths, key=_launcher_rank)


def _launcher_rank(path: str) -> tuple[bool, int]:
    return names.name_of(path) != "run.sh", names.depth(path)


def _outranks_launcher(best: _Candidate, script: bytes, wanted: Wanted) -> bool:
    """Unfinished Python beside a program in another language is a start that was abandoned."""
    whole = len(best.origins) == len(wanted.functions)
    return whole or (not _unless_expected(best.source, wanted) and b"python" in script)


def _choose_program(
    scripts: list[str], files: Mapping[str, bytes], python: _Candidate | None
) -> Choice:
    best = scripts[0]
    found_as = None if names.name_of(best) == "run.sh" else best
    tied = [path for path in scripts if _launcher_rank(path) == _launcher_rank(best)]
    if any(files[path].split() != files[best].split() for path in tied):
        why = f"{listed(tied)} could each be your program, so none was run. Hand in just one."
        return Choice(no_code=why, found_as=found_as)
    notices = [f"Marked the program that {best} runs."]
    if python:
        notices.append(f"{python.source.title} has only some of the functions.")
    return Choice(None, best, "", tuple(notices), found_as)


def _without_work(
    files: Mapping[str, bytes], found: Survey, imports: Imports, wanted: Wanted
) -> Choice:
    """No file shows a wanted function with a body."""
    expected = f"{wanted.module}.py"
    functions = listed(wanted.functions, "or")
    sources = [*found.sources, *found.closed]
    named = any(names.name_of(path) in _expected(wanted) for path in files)
    found_as = None if named else ""
    causes = list(found.unread.values())[:3]
    stubs = [source.title for source in sources if source.kinds["stub"] & set(wanted.functions)]
    for source in sources:
        if other := _other_assignment(source, wanted):
            causes.append(
                f"{source.title} is work for another assignment ({other}.py). "
                f"This one asks for {expected}."
            )
        elif methods := [f for f in wanted.functions if f in source.kinds["method"]]:
            causes.append(
                f"{source.title} has {listed(methods)} only inside a class. "
                "Write each as a function at the top level of the file, as in the stubs."
            )
        elif not _unless_expected(source, wanted) and not any(c.text.strip() for c in source.cells):
            causes.append(f"{source.title} has no code. Save your work and hand it in again.")
    if stubs:
        causes.append(
            f"The functions in {listed(stubs)} are still the empty stubs. "
            "If you have written the functions, save your file and check that it is this copy."
        )
    if causes:
        return Choice(no_code=" ".join(causes[:4]), found_as=found_as)
    for source in found.sources:
        if not _unless_expected(source, wanted):
            # It may yet get the functions in a way that only running it shows.
            code = assemble(source, {}, imports, wanted)
            return Choice(code, notices=(f"Marked {source.title}.",))
    if sources:
        titles = listed(source.title for source in sources)
        why = f"No function named {functions} is in {titles}. Start from the kit's {expected}."
    else:
        forms = [expected, "notebook", "run.sh"] if wanted.program else [expected, "notebook"]
        why = f"No {listed(forms, 'or')} was handed in. "
        why += f"The upload contains {listed(files)}." if files else "The upload has no work in it."
    return Choice(no_code=why, found_as=found_as)
