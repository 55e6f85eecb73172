import csv
import zipfile
from copy import replace

import pytest

from bayesgrade.cli import main
from bayesgrade.lookup import load_suite, locate
from bayesgrade.suite import Question, write_suite


@pytest.fixture(scope="session")
def bundle(tmp_path_factory, _private_cache):
    """`restrict` (15) and `normalize` (10) of factors, to mark quickly, with any course rules."""
    factors = load_suite(locate("factors"))

    def bundle(written=False, seconds=10, **course):
        questions = [each for each in factors.questions if each.id in ("restrict", "normalize")]
        questions += [Question("why", "written", "Why?", 5, {"attached": True}, {})] * written
        suite = replace(
            factors,
            questions=tuple(questions),
            rules=replace(factors.rules, seconds=seconds),
            key=replace(factors.key, course=replace(factors.key.course, **course)),
        )
        path = tmp_path_factory.mktemp("bundle") / "autograder.zip"
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("suite.json", write_suite(suite))
        return path

    return bundle


@pytest.fixture
def write(tmp_path):
    """Files by path, in a folder or, if its name says so, a zip."""

    def write(files, name="download"):
        path = tmp_path / name
        if name.endswith(".zip"):
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for each, content in files.items():
                    archive.writestr(each, content)
            return path
        for each, content in files.items():
            (path / each).parent.mkdir(parents=True, exist_ok=True)
            (path / each).write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def grade_class(tmp_path):
    """Runs the command, and gives grades.csv by student."""

    def grade_class(assignment, download, *options, output="marks", exit=0):
        arguments = [assignment, download, "-o", tmp_path / output, "-j", 1, *options]
        assert main(["grade-class", *map(str, arguments)]) == exit
        if exit:
            return None
        with open(tmp_path / output / "grades.csv", encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    return grade_class
