"""The pins of the bundle and of the Dockerfile, against everything that asks for a library."""

import tomllib
from importlib.metadata import requires

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from bayesgrade import shipped
from bayesgrade.authoring.code.libraries import kit_requirements
from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.authoring.packaging import dockerfile
from bayesgrade.authoring.packaging.bundle import bundle_files
from support.students import ROOT

LINES = (shipped.PACKAGE / "gradescope/requirements.txt").read_text().splitlines()
BUNDLE = dict(line.split("==") for line in LINES if not line.startswith("#"))
IMAGE = BUNDLE | dict(line.split("==") for line in dockerfile.REQUIREMENTS)
LINUX = {"sys_platform": "linux", "platform_system": "Linux", "os_name": "posix", "extra": ""}


def unmet(requirements, pins):
    return [
        str(each)
        for each in map(Requirement, requirements)
        if not each.marker or each.marker.evaluate(LINUX)
        if (name := canonicalize_name(each.name)) not in pins or pins[name] not in each.specifier
    ]


def test_marking_has_every_library_that_the_kit_installs():
    assert unmet(kit_requirements([]), BUNDLE) == []


def test_the_pins_are_versions_that_the_project_allows():
    wanted = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    pinned = [each for each in wanted if canonicalize_name(Requirement(each).name) in IMAGE]
    assert pinned and unmet(pinned, IMAGE) == []


def test_what_a_pinned_library_needs_is_pinned_too():
    for pins in (BUNDLE, IMAGE):
        assert unmet([*(requires(name) or []) for name in pins], pins) == []


def test_an_assignments_libraries_follow_ours():
    compiled = compile_assignment(shipped.ASSIGNMENTS / "jordy", 1)
    files = bundle_files(compiled, {}, ["scipy==1.18.1", "networkx==3.6"])
    lines = files["requirements.txt"].decode().splitlines()
    assert lines == [*LINES, "scipy==1.18.1", "networkx==3.6"]
