"""The real autograder.zip, through its own two scripts."""

import errno
import json
import os
import shutil
import stat
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from support.students import MODEL, starting_with

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux"),
    pytest.mark.xdist_group("bundle"),
]
PYTHON = Path(sys._base_executable).resolve()


def script(root, name):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"AUTOGRADER_DIR": str(root), "PATH": path}
    environment["PIP_COMPILE"] = "0"  # Compiling the libraries takes longer than all these tests.
    if all(folder.stat().st_mode & stat.S_IXOTH for folder in PYTHON.parents):
        # This Python will do. If setup.sh passes over it, it finds nothing to download.
        (root / "downloads.json").write_text("{}")
        environment["UV_PYTHON_DOWNLOADS_JSON_URL"] = (root / "downloads.json").as_uri()
    command = ["bash", str(root / "source" / name)]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=280)


@pytest.fixture(scope="module")
def image(built, tmp_path_factory):
    root = tmp_path_factory.mktemp("autograder")
    zipfile.ZipFile(built("aria") / "autograder.zip").extractall(root / "source")
    done = script(root, "setup.sh")
    assert done.returncode == 0, done.stderr
    return root


def submit(root, folder):
    shutil.rmtree(root / "submission", ignore_errors=True)
    shutil.copytree(folder, root / "submission")
    script(root, "run_autograder")
    return json.loads((root / "results/results.json").read_text())


def test_the_solution_gets_full_marks_in_a_valid_results_file(image, built):
    results = submit(image, built("aria") / "solution")
    assert results["score"] == sum(test["max_score"] for test in results["tests"]) == 114
    assert all({"score", "max_score", "visibility", "tags"} <= set(t) for t in results["tests"])
    assert not any(
        test["max_score"] for test in results["tests"] if test["visibility"] == "visible"
    )


def test_the_untouched_kit_gets_nothing(image, built):
    results = submit(image, built("aria") / "student")
    assert (results["score"], results["extra_data"]["fault"]) == (0, False)


@pytest.mark.parametrize("path", ["source/suite.json", "source/solution/aria.txt", "results"])
def test_student_code_cannot_read_the_bundle(image, tmp_path, path):
    # Through C, since the worker refuses Python's own `open` before the kernel is asked.
    code = (
        "import ctypes\n"
        f"if ctypes.CDLL(None, use_errno=True).open({bytes(image / path)!r}, 0) < 0:\n"
        "    raise ValueError(f'errno {ctypes.get_errno()}')"
    )
    (tmp_path / "ve.py").write_text(starting_with("inference", code))
    results = submit(image, tmp_path)
    assert results["score"] == 0
    assert f"errno {errno.EACCES}" in json.dumps(results)


def test_a_marker_that_dies_leaves_a_result_that_blames_us(image, tmp_path):
    (tmp_path / "ve.py").write_text(MODEL)
    suite = image / "source/suite.json"
    stored = suite.read_bytes()
    suite.write_bytes(stored[:100])
    try:
        results = submit(image, tmp_path)
    finally:
        suite.write_bytes(stored)
    assert "not your fault" in results["output"]


def test_the_image_is_not_built_unless_the_model_solution_gets_full_marks(image):
    answers = image / "source/solution/answers.txt"
    stored = answers.read_text()
    answers.write_text(stored.replace("a.query", "#"))
    try:
        done = script(image, "setup.sh")
    finally:
        answers.write_text(stored)
    assert done.returncode != 0
    assert "the model solution earns 0 of 2 in a.query" in done.stderr
