"""Takes a build's variants one at a time, and keeps only what the build writes of each."""

from collections.abc import Collection, Iterable
from copy import replace
from dataclasses import dataclass
from pathlib import Path

from bayesgrade.authoring.compiling import Compiled
from bayesgrade.authoring.file_sets import Files, inside
from bayesgrade.authoring.handout.key import key_page
from bayesgrade.authoring.packaging.kit import paper_files, solution_files
from bayesgrade.authoring.variants import versions
from bayesgrade.authoring.variants.overlap import Answers, Variety
from bayesgrade.authoring.variants.record import Row, as_row, digests, stamp
from bayesgrade.progress import with_progress
from bayesgrade.suite import Variants
from bayesgrade.variants.student_papers import PAPERS, Packer


@dataclass(frozen=True)
class Collected:
    first: Compiled
    """Its suite holds all the variants."""
    rows: tuple[Row, ...]
    generated: tuple[dict[str, str], ...]
    """The digests of each variant's generated files. Empty if there are no such files."""
    variety: Variety
    for_kit: Files
    """What the kit has in place of a handout, if there are several variants."""
    for_staff: dict[str, Path]
    """A folder for each variant. The files wait on disk, since together they can be gigabytes."""

    def solution(self, number: int) -> Files:
        folder = f"variants/{number}/solution/"
        found = {name: path for name, path in self.for_staff.items() if name.startswith(folder)}
        return {name.removeprefix(folder): path.read_bytes() for name, path in found.items()}


def collect(
    usual: Compiled,
    variants: Iterable[tuple[Row, Compiled]],
    drawn: Collection[str],
    term: int,
    count: int,
    scratch: Path,
) -> Collected:
    first: Compiled | None = None
    rows, generated, stored, staff = [], [], [], dict[str, Path]()
    answers, papers = Answers(usual, count), Packer()
    variants = with_progress(variants, "Building", "variants", count)
    for number, (row, compiled) in enumerate(variants, 1):
        name = stamp(number, row)
        variant = versions.stamped(compiled, name)
        first = first or variant
        rows.append(row)
        generated.append(digests(compiled.source.generated))
        stored.append(versions.stored_variant(variant, name, drawn, first.suite))
        answers.add(answers.of(variant))
        if count == 1:
            continue
        handouts = versions.handout_of(variant, name).files()
        papers.add(handouts | paper_files(variant))
        own = {
            "handout.html": handouts["handout.html"],
            "key.html": key_page(titled(variant, number)).html().encode(),
            **inside("student", paper_files(variant)),
            **inside("solution", solution_files(variant)),
        }
        for file, content in inside(f"variants/{number}", own).items():
            staff[file] = scratch / str(len(staff))
            staff[file].write_bytes(content)
    assert first
    as_usual = versions.stored_variant(
        usual, stamp(0, as_row(usual.source.usual)), drawn, first.suite
    )
    suite = replace(first.suite, variants=Variants(term, as_usual, tuple(stored)))
    for_kit = {**versions.signpost(suite.title), PAPERS: papers.packed()} if count > 1 else {}
    data = tuple(generated) if any(generated) else ()
    return Collected(
        replace(first, suite=suite), tuple(rows), data, answers.variety(), for_kit, staff
    )


def titled(compiled: Compiled, number: int) -> Compiled:
    title = f"{compiled.suite.title} (variant {number})"
    return replace(compiled, suite=replace(compiled.suite, title=title))
