"""Renders every page from a Jinja template. Values are escaped unless a template marks them safe.

A template lives beside the code that uses it, and is named by its path within this package.
"""

from functools import cache
from pathlib import Path

lazy from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template


def template(name: str) -> Template:
    return _environment().get_template(name)


@cache
def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(Path(__file__).parents[1]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
