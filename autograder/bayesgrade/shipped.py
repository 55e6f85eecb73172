"""Where the stubs and the shipped assignments are: in the package, or in a checkout."""

from importlib.util import find_spec
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
_HOME = PACKAGE if (PACKAGE / "assignments").is_dir() else PACKAGE.parent.parent
ASSIGNMENTS = _HOME / "assignments"
TEMPLATE = _HOME / "student_template"


def names() -> list[str]:
    return sorted(path.parent.name for path in ASSIGNMENTS.glob("*/assignment.toml"))


def package_folder(name: str) -> Path:
    """Found without importing it."""
    spec = find_spec(name)
    assert spec is not None and spec.origin is not None
    return Path(spec.origin).resolve().parent


def secret_folders() -> list[Path]:
    """What an installation holds that student code must never read."""
    folders = [package_folder("bayesref"), ASSIGNMENTS]
    if _HOME != PACKAGE:
        folders += [
            _HOME / name for name in (".git", "tests", "benchmarks", "docs", "build", "dist")
        ]
    return [folder for folder in folders if folder.exists()]
