import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared():
    """Outside files that are not ours to ship: course problems' answers and public networks."""
    folder = Path(os.environ.get("BAYESGRADE_OUTSIDE_FILES", ROOT.parent / "shared"))
    if not folder.is_dir():
        pytest.skip("the outside test files are not here")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    """Suites are compiled once for a whole run, and never into the user's own cache."""
    base = tmp_path_factory.getbasetemp()
    shared_by_workers = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    os.environ["XDG_CACHE_HOME"] = str(shared_by_workers / "cache")


@pytest.fixture(scope="session")
def sandbox(_private_cache):
    from bayesgrade import shipped
    from bayesgrade.lookup import secrets
    from bayesgrade.sandbox.sandbox import Sandbox

    with Sandbox(secrets(shipped.ASSIGNMENTS)) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def grade(sandbox):
    """`grade("factors", {"ve.py": text})` marks files, or a path, as `bayesgrade grade` does."""
    from copy import replace
    from functools import cache

    from bayesgrade.intake.reading import read_files, read_submission
    from bayesgrade.lookup import load_suite, locate
    from bayesgrade.marking import mark

    load = cache(lambda assignment: load_suite(locate(str(assignment))))

    def grade(assignment, work, **rules):
        suite = load(assignment)
        suite = replace(suite, rules=replace(suite.rules, **rules))
        if isinstance(work, dict):
            files = {name: t.encode() if isinstance(t, str) else t for name, t in work.items()}
            return mark(suite, read_files(files, suite.wanted), sandbox)
        return mark(suite, read_submission(work, suite.wanted), sandbox)

    return grade


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """`built("aria")` is the folder that `build --usual` writes. Do not change it."""
    from functools import cache

    from bayesgrade.cli import main

    @cache
    def built(name):
        folder = tmp_path_factory.mktemp(f"built-{name}")
        (folder / "secret-seed.txt").write_text("20270104\n")
        assert main(["build", name, "-o", str(folder), "--usual"]) == 0
        return folder

    return built
