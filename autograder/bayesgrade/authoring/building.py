"""A build, step by step."""

from pathlib import Path
from secrets import randbits

from bayesgrade import shipped
from bayesgrade.authoring.bundle import bundle_files
from bayesgrade.authoring.compiling import Compiled, compile_assignment
from bayesgrade.authoring.handout import handout_files, key_files
from bayesgrade.authoring.kit import kit_files, solution_files
from bayesgrade.authoring.output import write_build
from bayesgrade.authoring.packing import Files, inside, zipped
from bayesgrade.intake.reading import read_files
from bayesgrade.marking import mark, require_full_marks
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.suites import SEED, read_seed


def build(folder: Path, output: Path) -> Compiled:
    own_seed = read_seed(folder)
    seed = own_seed or read_seed(output) or randbits(96)
    with Sandbox([folder, *shipped.secret_folders()]) as sandbox:
        compiled = compile_assignment(folder, seed)
        solution = solution_files(compiled)
        require_full_marks(
            mark(compiled.suite, read_files(solution, compiled.suite.wanted), sandbox)
        )
    handouts = handout_files(compiled)
    kit = kit_files(compiled, handouts)
    files: Files = {
        **inside("student", kit),
        "student.zip": zipped(kit),
        "autograder.zip": zipped(bundle_files(compiled, solution)),
        **inside("solution", solution),
        **handouts,
        **key_files(compiled),
        **({} if own_seed else {SEED: f"{seed}\n".encode()}),
    }
    write_build(files, output)
    return compiled
