"""What a build writes for a term's version, or for many variants."""

import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from copy import replace
from html import escape
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.file_sets import Files
from bayesgrade.authoring.handout import Handout, handout
from bayesgrade.authoring.handout.pages import Page
from bayesgrade.authoring.source import HANDOUT
from bayesgrade.errors import UserError
from bayesgrade.questions.answers import FILE as ANSWERS
from bayesgrade.suite import Suite, Variant
from bayesgrade.variants.patches import key_side, patch, public_side
from bayesgrade.variants.selection import STAMP
from bayesgrade.variants.student_papers import HOW


def stamped(compiled: Compiled, stamp: str) -> Compiled:
    """With a line that names the variant in each file to fill in."""
    line, wanted = STAMP.format(stamp), compiled.suite.wanted
    sheets = {
        name: replace(sheet, template=line + sheet.template, solution=line + sheet.solution)
        if sheet.template and (name == ANSWERS or name in wanted.networks)
        else sheet
        for name, sheet in compiled.sheets.items()
    }
    wanted = replace(wanted, texts={name: sheet.template for name, sheet in sheets.items()})
    return replace(compiled, sheets=sheets, suite=replace(compiled.suite, wanted=wanted))


def stored_variant(version: Compiled, stamp: str, drawn: Collection[str], first: Suite) -> Variant:
    """As changes to the suite of the first variant."""
    values = (value for name, value in version.source.values.items() if name in drawn)
    typed = (part for part in version.parts if part.question.marks and part.answer is not None)
    return Variant(
        stamp,
        tuple(float(value) for value in values if not isinstance(value, str)),
        tuple((each.value, each.margin) for part in typed for each in part.numbers),
        patch(public_side(first), public_side(version.suite)),
        patch(key_side(first), key_side(version.suite)),
    )


def handout_of(compiled: Compiled, stamp: str = "") -> Handout:
    """With a `stamp`, it says whose it is, since it may be passed around."""
    with _in_one_folder(compiled) as gathered:
        made = handout(gathered)
    if not stamp:
        return made
    note = f"This is variant {stamp}. {HOW}"
    markdown = re.sub(r"\A(# .*\n+)?", lambda top: f"{top[0]}{note}\n\n", made.markdown)
    body = re.sub(r"\A(<h1.*</h1>)?", lambda top: top[0] + _paragraph(note), made.page.body)
    return Handout(markdown, replace(made.page, body=body))


def signpost(title: str) -> Files:
    """What the kit has in place of the handout, until the student gives their address."""
    body = f"<h1>{escape(title)}</h1>{_paragraph(HOW)}"
    return Handout(f"{HOW}\n", Page(title, body, {})).files()


def _paragraph(text: str) -> str:
    return "<p>" + re.sub(r"`(.*?)`", r"<code>\1</code>", escape(text)) + "</p>"


@contextmanager
def _in_one_folder(compiled: Compiled) -> Iterator[Compiled]:
    """A handout may show only files from its own folder, so included ones are copied to one."""
    source = compiled.source
    if not source.borrowed:
        yield compiled
        return
    with TemporaryDirectory() as folder:
        for name in [HANDOUT, *source.files_named(source.text(HANDOUT)), *source.readers]:
            if source.path(name).is_file():
                (copy := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
                if copy.resolve().is_relative_to(Path(folder).resolve()):
                    copyfile(source.path(name), copy)
        try:
            yield replace(compiled, source=replace(source, folder=Path(folder)))
        except UserError as error:
            raise UserError(str(error).replace(folder, str(source.folder))) from None
