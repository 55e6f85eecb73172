"""What a build writes for a term's version, or for many variants."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from hashlib import sha256
from html import escape
from pathlib import Path
from shutil import copyfile
from tempfile import TemporaryDirectory

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.file_sets import Files
from bayesgrade.authoring.handout import Handout, handout
from bayesgrade.authoring.handout.pages import Page
from bayesgrade.authoring.parameters import Values, written
from bayesgrade.authoring.source import HANDOUT
from bayesgrade.authoring.variants.draws import Draw
from bayesgrade.errors import UserError
from bayesgrade.questions.answers import FILE as ANSWERS
from bayesgrade.suite import Suite, Variant, Variants
from bayesgrade.variants.patches import key_side, patch, public_side
from bayesgrade.variants.selection import STAMP
from bayesgrade.variants.student_papers import HOW

ROSTER = "variants.csv"


def stamp(number: int, values: Values) -> str:
    """Its second half tells this variant from another term's, or an earlier build's."""
    listed = " ".join(f"{name}={written(value)}" for name, value in sorted(values.items()))
    return f"{number}-{sha256(listed.encode()).hexdigest()[:4]}"


def stamped(compiled: Compiled, number: int) -> Compiled:
    """With a line that names the variant in each file to fill in."""
    line, wanted = STAMP.format(stamp(number, compiled.source.values)), compiled.suite.wanted
    sheets = {
        name: replace(sheet, template=line + sheet.template, solution=line + sheet.solution)
        if sheet.template and (name == ANSWERS or name in wanted.networks)
        else sheet
        for name, sheet in compiled.sheets.items()
    }
    wanted = replace(wanted, texts={name: sheet.template for name, sheet in sheets.items()})
    return replace(compiled, sheets=sheets, suite=replace(compiled.suite, wanted=wanted))


def with_variants(draws: Sequence[Draw], variants: Sequence[Compiled], term: int) -> Suite:
    """The first version's suite, holding the others. `draws` starts with the usual version."""
    first = variants[0].suite
    public, key = public_side(first), key_side(first)
    usual, *each = (
        replace(
            _variant(number, draw),
            public=patch(public, public_side(version.suite)),
            key=patch(key, key_side(version.suite)),
        )
        for number, (draw, version) in enumerate(
            zip(draws, [draws[0].compiled, *variants], strict=True)
        )
    )
    return replace(first, variants=Variants(term, usual, tuple(each)))


def roster(variants: Sequence[Compiled]) -> bytes:
    """A row of values for each variant, for staff."""
    buffer = io.StringIO()
    rows = csv.writer(buffer, lineterminator="\n")
    rows.writerow(["variant", *variants[0].source.values])
    for number, each in enumerate(variants, 1):
        rows.writerow([number, *map(written, each.source.values.values())])
    return buffer.getvalue().encode()


def handout_of(compiled: Compiled, number: int = 0) -> Handout:
    """With a `number`, it says whose it is, since it may be passed around."""
    with _in_one_folder(compiled) as gathered:
        made = handout(gathered)
    if not number:
        return made
    note = f"This is variant {stamp(number, compiled.source.values)}. {HOW}"
    markdown = re.sub(r"\A(# .*\n+)?", lambda top: f"{top[0]}{note}\n\n", made.markdown)
    body = re.sub(r"\A(<h1.*</h1>)?", lambda top: top[0] + _paragraph(note), made.page.body)
    return Handout(markdown, replace(made.page, body=body))


def signpost(title: str) -> Files:
    """What the kit has in place of the handout, until the student gives their address."""
    body = f"<h1>{escape(title)}</h1>{_paragraph(HOW)}"
    return Handout(f"{HOW}\n", Page(title, body, {})).files()


def _paragraph(text: str) -> str:
    return "<p>" + re.sub(r"`(.*?)`", r"<code>\1</code>", escape(text)) + "</p>"


def _variant(number: int, draw: Draw) -> Variant:
    answers = tuple(
        (each.value, each.margin)
        for id, numbers in draw.numbers.items()
        if draw.compiled.source.parts[id].answer is not None
        for each in numbers
    )
    return Variant(stamp(number, draw.values), tuple(map(float, draw.values.values())), answers)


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
