import errno
import os
import random
import signal
import subprocess
import sys
import time
from itertools import count

import pytest

from bayesgrade import grading, marking, storage
from support.students import MODEL, starting_with

WRONG = starting_with("restrict", "return None")
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these rely on forked processes")


def work(size):
    return {f"s{n}.py": f"{(MODEL, WRONG)[n % 2]}# {n}" for n in range(size)}


def published(folder):
    paths = [folder / "grades.csv", folder / "sheet.csv", *folder.glob("students/*/*.html")]
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def test_a_run_that_is_killed_resumes_to_the_same_files(
    bundle, write, grade_class, tmp_path, capsys
):
    assignment, download, chance = bundle(), write(work(10)), random.Random(7)
    grade_class(assignment, download, output="whole")
    results = tmp_path / "marks/.bayesgrade/results"
    command = [sys.executable, "-m", "bayesgrade", "grade-class", assignment, download]
    for saved in (1, 4):
        with subprocess.Popen([*command, "-o", tmp_path / "marks", "-j", "1"]) as process:
            while len(list(results.glob("[!.]*"))) < saved and process.poll() is None:
                time.sleep(0.002)
            time.sleep(chance.uniform(0, 0.02))
            process.kill()
    # A power cut can leave a file empty.
    next(results.glob("[!.]*")).write_bytes(b"")
    capsys.readouterr()
    grade_class(assignment, download)
    assert published(tmp_path / "marks") == published(tmp_path / "whole")
    assert int(capsys.readouterr().out.split("Marked ")[1].split(",")[0]) <= 7
    assert not list((tmp_path / "marks").rglob("*.part"))


@pytest.mark.parametrize("name", ["sheet.csv", "results/", "feedback.html", "class.html"])
def test_a_full_disk_stops_the_run_and_spoils_nothing(
    bundle, write, grade_class, tmp_path, monkeypatch, capsys, name
):
    def filling(path, *arguments, **options):
        if name in str(path):
            path.write_bytes(b"half")
            raise OSError(errno.ENOSPC, "No space left on device")
        return open(path, *arguments, **options)

    assignment, download = bundle(), write(work(2))
    with monkeypatch.context() as patched:
        patched.setattr(storage, "open", filling, raising=False)
        grade_class(assignment, download, exit=2)
    assert "disk" in capsys.readouterr().err
    files = [path for path in (tmp_path / "marks").rglob("*") if path.is_file()]
    assert all(path.read_bytes() != b"half" for path in files)
    assert [row["score"] for row in grade_class(assignment, download).values()] == ["25", "10"]


def test_our_fault_is_never_a_zero_and_is_tried_again(bundle, write, grade_class, monkeypatch):
    assignment, download = bundle(), write(work(2))
    with monkeypatch.context() as patched:
        patched.setattr(marking, "_judge", lambda *given: 1 / 0)
        first = grade_class(assignment, download)["s0"]
    assert (first["score"], first["status"], first["restrict"]) == ("", "fault", "")
    assert "ZeroDivisionError" in first["attention"]
    assert grade_class(assignment, download)["s0"]["score"] == "25"


def test_a_marking_process_that_dies_takes_only_its_own_student(
    bundle, write, grade_class, monkeypatch
):
    calls, usual = count(), grading.select_variant

    def dying(*arguments):
        if next(calls) == 1:
            os.kill(os.getpid(), signal.SIGKILL)
        return usual(*arguments)

    monkeypatch.setattr(grading, "select_variant", dying)
    grades = grade_class(bundle(), write(work(3)))
    assert [row["status"] for row in grades.values()] == ["marked", "fault", "marked"]
