"""A build, step by step."""

from dataclasses import dataclass, replace
from pathlib import Path
from secrets import randbits

from bayesgrade import shipped
from bayesgrade.authoring.compiling import Compiled, compile_assignment, libraries_of
from bayesgrade.authoring.file_sets import Files, inside, zipped
from bayesgrade.authoring.handout import handout_files, key_files
from bayesgrade.authoring.handout.key import key_page
from bayesgrade.authoring.including import gather
from bayesgrade.authoring.packaging.bundle import bundle_files
from bayesgrade.authoring.packaging.dockerfile import docker_files
from bayesgrade.authoring.packaging.kit import kit_files, paper_files, solution_files
from bayesgrade.authoring.packaging.output import write_build
from bayesgrade.authoring.seeds import SEED, UNBUILT_SEED, read_seed
from bayesgrade.authoring.variants import versions
from bayesgrade.authoring.variants.draws import check_parameters, draw
from bayesgrade.intake.reading import read_files
from bayesgrade.marking import mark, require_full_marks
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.variants.student_papers import PAPERS, pack


@dataclass(frozen=True)
class Built:
    compiled: Compiled
    """The only version, or the first variant."""
    renumbered: bool
    """Whether some student's numbers differ from those of the last build in this folder."""


def build(folder: Path, output: Path, term: int | None = None, count: int = 1) -> Built:
    """With the usual values, unless there is a `term` to draw others for, or a `count` above 1."""
    own_seed = read_seed(folder)
    seed = own_seed or read_seed(output) or randbits(96)
    included = gather(folder, UNBUILT_SEED, None).folders
    with Sandbox([folder, *included, *shipped.secret_folders()]) as sandbox:
        compiled = compile_assignment(folder, seed)
        variants: list[Compiled] = []
        if count > 1 or (term is not None and compiled.assignment.parameters):
            variants = _variants(compiled, term or 0, count)
            compiled = variants[0]
        solution = solution_files(compiled)
        require_full_marks(
            mark(compiled.suite, read_files(solution, compiled.suite.wanted), sandbox)
        )
    handouts = handout_files(versions.handout_of(compiled, int(count > 1)))
    staff = Files()
    for_kit = handouts
    if count > 1:
        for_kit, staff = _papers(variants)
    kit = kit_files(compiled, for_kit)
    added = libraries_of(compiled.assignment, compiled.source)
    pins = [f"{each.name}=={each.version}" for each in added]
    files: Files = {
        **inside("student", kit),
        "student.zip": zipped(kit),
        "autograder.zip": zipped(bundle_files(compiled, solution, pins)),
        **inside("solution", solution),
        **docker_files(),
        **handouts,
        **key_files(_titled(compiled, 1) if count > 1 else compiled),
        **staff,
        **({versions.ROSTER: versions.roster(variants)} if variants else {}),
        **({} if own_seed else {SEED: f"{seed}\n".encode()}),
    }
    before = output / versions.ROSTER
    renumbered = before.is_file() and before.read_bytes() != files.get(versions.ROSTER)
    write_build(files, output)
    return Built(compiled, renumbered)


def _variants(usual: Compiled, term: int, count: int) -> list[Compiled]:
    """The first has the suite that holds them all."""
    if not usual.assignment.parameters:
        raise usual.source.error("", "variants need a [parameters] table, and there is none")
    check_parameters(usual, lambda each: (versions.handout_of(each).markdown, paper_files(each)))
    draws = draw(usual, term, count)
    first, *_ = variants = [versions.stamped(d.compiled, n) for n, d in enumerate(draws[1:], 1)]
    return [replace(first, suite=versions.with_variants(draws, variants, term)), *variants[1:]]


def _papers(variants: list[Compiled]) -> tuple[Files, Files]:
    """What the kit holds of all the variants, and a folder of each for staff."""
    papers, staff = [], Files()
    for number, each in enumerate(variants, 1):
        handouts = versions.handout_of(each, number).files()
        papers.append(handouts | paper_files(each))
        own = {
            "handout.html": handouts["handout.html"],
            "key.html": key_page(_titled(each, number)).html().encode(),
            **inside("solution", solution_files(each)),
        }
        staff |= inside(f"variants/{number}", own)
    return {**versions.signpost(variants[0].suite.title), PAPERS: pack(papers)}, staff


def _titled(compiled: Compiled, number: int) -> Compiled:
    title = f"{compiled.suite.title} (variant {number})"
    return replace(compiled, suite=replace(compiled.suite, title=title))
