"""The commands and files in the docs, run as a reader would."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from bayesgrade import questions
from bayesgrade.authoring import kinds
from support.students import MODEL, ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', re.M | re.S)


def blocks(page):
    return BLOCK.findall((ROOT / "docs" / page).read_text())


def follow(page, folder):
    """Write each titled block and run each shell block, in order. Gives what was printed."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    printed = ""
    for language, title, text in blocks(page):
        if title:
            (folder / title).parent.mkdir(exist_ok=True)
            (folder / title).write_text(text)
        elif language == "sh":
            command = ["bash", "-ec", text]
            done = subprocess.run(
                command, cwd=folder, env=environment, capture_output=True, text=True
            )
            assert (done.returncode, done.stderr) == (0, ""), text + done.stdout
            printed += done.stdout
    return printed


def test_the_tutorial(tmp_path):
    printed = follow("tutorial.md", tmp_path)
    assert "The flat loaf: 15/15; 2 more pending" in printed
    assert "Which thing is known" in printed
    assert (tmp_path / "out-variants/variants/10/handout.html").exists()


def test_the_students_guide(built, tmp_path):
    zipfile.ZipFile(built("factors") / "student.zip").extractall(tmp_path)
    (tmp_path / "variable_elimination.py").write_text(MODEL)
    assert "6 passed" in follow("students.md", tmp_path)


def test_the_new_question_kind_of_the_architecture_page(tmp_path, monkeypatch, grade):
    for package, (_, title, text) in zip(
        (questions, kinds), [each for each in blocks("architecture.md") if each[1]], strict=True
    ):
        assert (ROOT / title).parent == Path(package.__path__[0])
        folder = tmp_path / package.__name__
        folder.mkdir()
        (folder / "word.py").write_text(text)
        monkeypatch.setattr(package, "__path__", [*package.__path__, str(folder)])
    (tmp_path / "assignment.toml").write_text(
        'format = 1\ntitle = "Quiz"\n[questions]\n'
        'q = { kind = "word", marks = 2, answer = "Bayes" }'
    )
    answers = ("q: bayes", "q: Laplace")
    assert [grade(tmp_path, {"answers.txt": text}).score for text in answers] == [2, 0]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(
        r"\]\(([\w./-]*)(?:#([\w-]+))?\)", re.sub("`.*?`", "", BLOCK.sub("", page.read_text()))
    ):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
