"""Start an assignment: a small working one, or a copy of a shipped one."""

import argparse
import os
import shlex
from pathlib import Path

from bayesgrade import shipped
from bayesgrade.errors import UserError
from bayesgrade.reports.terminal import print_text
from bayesgrade.wording import listed
lazy from bayesgrade.authoring import json_schema
lazy from bayesgrade.authoring.packaging.output import MANIFEST
lazy from bayesgrade.authoring.seeds import RECORD, SEED, new_seed, seed_file
lazy from bayeskit.text.names import nearest

_STARTER = shipped.PACKAGE / "authoring" / "starter"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--from", dest="model", metavar="NAME", help="a shipped assignment to copy")


def run(arguments: argparse.Namespace) -> None:
    folder, model = arguments.folder, _model(arguments.model)
    files = {
        path.relative_to(model).as_posix(): path.read_bytes()
        for path in sorted(model.rglob("[!.]*"))
        if path.is_file() and _is_source(path.relative_to(model), model)
    }
    edited = listed(files)
    files["assignment.toml"] = (
        f"#:schema ./{json_schema.FILE}\n".encode() + files["assignment.toml"]
    )
    files[json_schema.FILE] = json_schema.json_schema().encode()
    files[SEED] = seed_file(new_seed())
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder}: this is a file. Choose another name for the folder.")
    for name in [*files, RECORD]:
        if os.path.lexists(folder / name):
            raise UserError(f"{folder / name}: this file already exists. Choose another folder.")
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with open(folder / name, "xb") as file:
            file.write(content)
    print_text(f"Started {folder}. Edit {edited}.")
    print_text(f"Do not give {SEED} to students: hidden cases and numbers come from it. To build:")
    print_text(f"  {shlex.join(['bayesgrade', 'build', str(folder), '-o', str(folder / 'build')])}")


def _is_source(path: Path, model: Path) -> bool:
    """Samples answer the shipped questions, and a seed or a build in a shipped folder is public."""
    if {"samples", "__pycache__", SEED, RECORD} & set(path.parts):
        return False
    return not any((model / parent / MANIFEST).exists() for parent in path.parents[:-1])


def _model(name: str | None) -> Path:
    if name is None:
        return _STARTER
    if name not in shipped.names():
        near = nearest(name, shipped.names())
        raise UserError(f"{name}: no such shipped assignment.{near} See: bayesgrade list")
    return shipped.ASSIGNMENTS / name
