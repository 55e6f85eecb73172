"""A build, step by step."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from bayesgrade import shipped
from bayesgrade.authoring import seeds
from bayesgrade.authoring.compiling import Compiled, compile_assignment, libraries_of
from bayesgrade.authoring.file_sets import Files, inside, zipped
from bayesgrade.authoring.handout import handout_files, key_files
from bayesgrade.authoring.including import gather
from bayesgrade.authoring.packaging.bundle import bundle_files
from bayesgrade.authoring.packaging.dockerfile import docker_files
from bayesgrade.authoring.packaging.kit import kit_files, solution_files
from bayesgrade.authoring.packaging.numbering import Numbered, as_recorded, newly_drawn
from bayesgrade.authoring.packaging.output import built_files, write_build
from bayesgrade.authoring.packaging.variant_files import Collected, titled
from bayesgrade.authoring.seeds import RECORD, SEED
from bayesgrade.authoring.variants import notices
from bayesgrade.authoring.variants.identity import identity_of
from bayesgrade.authoring.variants.planning import Request, described, earlier_builds, plan
from bayesgrade.authoring.variants.published import published_in
from bayesgrade.authoring.variants.record import Record, record_file, stamp
from bayesgrade.authoring.variants.roster import ROSTER, roster
from bayesgrade.authoring.variants.versions import handout_of
from bayesgrade.intake.reading import read_files
from bayesgrade.marking import mark, require_full_marks
from bayesgrade.questions.kind import automatic_marks
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.storage import write_atomically
from bayesgrade.variants.selection import select_variant


@dataclass(frozen=True)
class Built:
    compiled: Compiled
    """The only version, or the first variant."""
    record: Record
    notices: tuple[str, ...]


def build(folder: Path, output: Path, request: Request) -> Built:
    own_seed = seeds.read_seed(folder)
    seed = next(it for it in _seeds(own_seed, output) if it is not None)
    included = gather(folder, seeds.UNBUILT_SEED, None).folders
    with (
        TemporaryDirectory() as scratch,
        Sandbox([folder, *included, *shipped.secret_folders()]) as sandbox,
    ):
        usual = compile_assignment(folder, seed)
        identity, published = identity_of(usual, own_seed), published_in(usual)
        earlier = earlier_builds(folder, output, built_files(output), identity, request)
        chosen = plan(usual, published, request, earlier, output)
        if isinstance(chosen, Record):
            numbered = as_recorded(usual, chosen, identity, Path(scratch))
            said = [*_kept(chosen, earlier.disagree, folder), *notices.what_changed(usual, chosen)]
        else:
            numbered = newly_drawn(usual, chosen, identity, Path(scratch))
            said = list(_chosen(numbered, earlier.record))
        compiled = numbered.variants.first if numbered.variants else usual
        solution = solution_files(compiled)
        require_full_marks(
            mark(compiled.suite, read_files(solution, compiled.suite.wanted), sandbox)
        )
        if numbered.variants:
            said += _how_distinct(numbered.variants, sandbox)
        said += notices.what_is_public(usual, published, numbered.drawn)
        if abs(seed) < seeds.GUESSABLE:
            said.append(f"The number in {SEED} is short enough to guess. Use 25 random digits.")

        # The seed and the record are written first, so that an interrupted build loses neither.
        record = record_file(numbered.record)
        first = {SEED: seeds.seed_file(seed)} if own_seed is None else {}

        def record_in_folder() -> None:
            at_home = own_seed is not None or earlier.in_folder
            if at_home and (request.redraw or not earlier.disagree):
                said.extend(_save(record, folder / RECORD, output))

        files = _files(compiled, solution, numbered.variants)
        write_build(files, output, first | {RECORD: record}, record_in_folder)
    return Built(compiled, numbered.record, tuple(said))


def _seeds(own_seed: int | None, output: Path) -> Iterator[int | None]:
    yield own_seed
    yield seeds.read_seed(output)
    yield seeds.new_seed()


def _files(
    compiled: Compiled, solution: Files, variants: Collected | None
) -> dict[str, bytes | Path]:
    several = variants if variants and len(variants.rows) > 1 else None
    handouts = handout_files(handout_of(compiled, stamp(1, several.rows[0]) if several else ""))
    kit = kit_files(compiled, several.for_kit if several else handouts)
    added = libraries_of(compiled.assignment, compiled.source)
    pins = [f"{each.name}=={each.version}" for each in added]
    return {
        **inside("student", kit),
        "student.zip": zipped(kit),
        "autograder.zip": zipped(bundle_files(compiled, solution, pins)),
        **inside("solution", solution),
        **docker_files(),
        **handouts,
        **key_files(titled(compiled, 1) if several else compiled),
        **(several.for_staff if several else {}),
        **({ROSTER: roster(variants.rows)} if variants else {}),
    }


def _save(record: bytes, path: Path, output: Path) -> Iterator[str]:
    """An assignment's folder may be read-only. The build folder has the record too."""
    try:
        if not path.is_file() or path.read_bytes() != record:
            write_atomically(path, record)
    except OSError as error:
        yield (
            f"Could not write {path}: {error.strerror}. Only {output} records these numbers, so "
            "keep it, and always build into it."
        )


def _kept(record: Record, disagree: bool, folder: Path) -> Iterator[str]:
    if record.variants or disagree:
        yield f"Kept {described(record)}, as in the last build. Only --redraw replaces them."
    if disagree:
        yield f"They are this build folder's own. {folder / RECORD} records other numbers."


def _chosen(numbered: Numbered, replaced: Record | None) -> Iterator[str]:
    if numbered.variants:
        yield f"Drew fresh numbers from {SEED}. They are in {RECORD}, and later builds keep them."
    if replaced and replaced.variants != numbered.record.variants:
        yield (
            f"This replaces {described(replaced)}. Hand out the new kit: this autograder.zip "
            "marks work on the old numbers as wrong."
        )


def _how_distinct(variants: Collected, sandbox: Sandbox) -> Iterator[str]:
    """The closest variants are marked against each other, as a student's work would be."""
    suite, variety, count = variants.first.suite, variants.variety, len(variants.rows)
    pairs = variety.closest or ([(1, 2)] if variety.in_every_number < count else [])
    scores = [0.0]
    for friend, number in pairs:
        chosen = select_variant(suite, variants.solution(friend), sandbox, variant=number)
        scores.append(chosen.marked(sandbox).score)
    return notices.how_distinct(variety, count, max(scores), automatic_marks(suite.questions))
