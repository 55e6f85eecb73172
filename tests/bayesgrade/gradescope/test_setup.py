"""Which Python setup.sh takes. Stand-ins for pip and uv keep it from downloading anything."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bayesgrade import shipped

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
# An older Python. Its pip installs the `uv` that lies beside it, if there is one.
OLDER = """
[ "$1 $2" = "-m pip" ] || exit 1
[ "$3" = --version ] && exit
while [ "$1" != --target ]; do shift; done
mkdir "$2/bin" && cp "${0%/*}/uv" "$2/bin"
"""


@pytest.fixture
def programs(tmp_path):
    """The only folder on PATH."""
    (folder := tmp_path / "bin").mkdir()
    for name in ("chmod", "cp", "mkdir", "mktemp", "realpath", "rm", "tail"):
        (folder / name).symlink_to(shutil.which(name))
    add(folder / "python3", OLDER)
    return folder


def add(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def failed_setup(programs, packages=""):
    """What setup.sh printed, and its last line of error."""
    source = programs.parent / "root/source"
    source.mkdir(parents=True, exist_ok=True)
    (source / "packages.txt").write_text(packages)
    command = [shutil.which("bash"), shipped.PACKAGE / "gradescope/setup.sh"]
    environment = {"AUTOGRADER_DIR": str(source.parent), "PATH": str(programs)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert done.stderr.count("bayesgrade: ") == 1
    return done.stdout, done.stderr.splitlines()[-1]


def test_a_failure_names_what_could_not_be_installed(programs):
    add(programs / "apt-get", "exit 100")
    assert "no-such-package" in failed_setup(programs, "no-such-package\n")[1]
    assert "uv==" in failed_setup(programs)[1]
    add(programs / "uv", "exit 1")
    assert "Python 3.15" in failed_setup(programs)[1]


def test_a_python_is_downloaded_once(programs):
    folder = programs.parent / "root/python/cpython-3.15.1-linux/bin"
    add(programs / "uv", f"mkdir -p {folder} && cp {programs}/python3 {folder}/python3.15")
    assert f"{folder}/python3.15" in failed_setup(programs)[0]
    (programs / "uv").unlink()
    assert f"{folder}/python3.15" in failed_setup(programs)[0]


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="only root changes its user")
def test_a_python_that_lives_in_a_private_folder_is_passed_over(programs):
    programs.parent.chmod(0o700)
    python = shutil.copy(Path(sys._base_executable).resolve(), programs / "python3.15")
    (programs.parent / "lib").symlink_to(Path(sys.base_prefix, "lib"))
    subprocess.run([python, "-I", "-c", "import ctypes, ensurepip, ssl"], check=True)
    printed, error = failed_setup(programs)
    assert not printed and "uv==" in error
