"""The libraries that an assignment adds to those that marking always has."""

from collections.abc import Iterable
from functools import cache
from typing import NamedTuple
lazy from importlib import metadata

from bayesgrade.authoring.code.stubs import Script
from bayesgrade.intake.libraries import PROVIDED, other_libraries
from bayesgrade.intake.submission import Cell, Code, Module
from bayesgrade.sandbox.accidents import OURS


class Library(NamedTuple):
    name: str
    """As pip knows it."""
    version: str
    modules: tuple[str, ...]
    """The names by which it is imported."""


class NotInstalled(Exception):
    """Its argument is the library's name."""


@cache
def added_libraries(named: tuple[str, ...], scripts: tuple[Script, ...]) -> tuple[Library, ...]:
    """Those that are `named`, and the installed ones that the stub or the model solution imports.

    Each has the version that is installed here, since the build checked the solution with it.
    """
    cells = tuple(Cell(script.path, script.text) for script in scripts)
    imported = [each.library for each in other_libraries(Code("", {"": Module("", cells)}), OURS)]
    if not (named or imported):
        return ()
    owners = metadata.packages_distributions()
    found = {}
    for name in (*named, *(owner for module in imported for owner in owners.get(module, ()))):
        try:
            installed = metadata.distribution(owners.get(name, [name])[0])
        except metadata.PackageNotFoundError:
            raise NotInstalled(name) from None
        if installed.name.lower() not in PROVIDED:
            modules = [m for m in owners if installed.name in owners[m] and m.isidentifier()]
            public = tuple(sorted(module for module in modules if module[0] != "_"))
            version = installed.version.partition("+")[0]
            found[installed.name] = Library(installed.name, version, public)
    return tuple(found.values())


def kit_requirements(added: Iterable[Library]) -> list[str]:
    """check.py reads the name to import from each line."""
    lines = [f"{name}>={version}" for name, version in PROVIDED.items()]
    for each in added:
        # A library of data or commands has no module, and then there is nothing to check.
        lines.append(f"{each.name}>={each.version}  # import {(*each.modules, 'sys')[0]}")
    return lines
