"""The commands and files in the docs, run as a reader would."""

import csv
import doctest
import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

import pytest

from bayesgrade import questions
from bayesgrade.authoring import kinds
from bayesgrade.authoring.kinds import kind_names
from bayeskit.numbers import read_number
from support.quizzes import UNTYPED_KIND
from support.students import MODEL, ROOT

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.*?)")?\n(.*?)^```', re.M | re.S)


def blocks(page):
    return BLOCK.findall((ROOT / "docs" / page).read_text())


def follow(page, folder):
    """Write each titled block and run each shell block, in order. Gives what was printed."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    printed = ""
    for language, title, text in blocks(page):
        if title.startswith("add to "):
            path = folder / title.removeprefix("add to ")
            path.write_text(f"{path.read_text()}\n{text}")
        elif title:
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


def column(path, name):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def test_a_first_assignment_is_written_marked_and_regraded(tmp_path):
    printed = follow("guides/first-assignment.md", tmp_path)
    assert "15/15" in printed and "0/15" in printed
    python(
        tmp_path, "-m", "bayesgrade", "grade", "out/autograder.zip", "work", "--json", "work.json"
    )
    assert "conditional-reversed" in (tmp_path / "work.json").read_text()

    shutil.copytree(tmp_path / "out/solution", tmp_path / "download/mira@example.edu")
    shutil.copytree(tmp_path / "work", tmp_path / "download/tom@example.edu")
    shutil.make_archive(tmp_path / "download", "zip", tmp_path / "download")
    (tmp_path / "export.csv").write_text("Email,Grade\nmira@example.edu,\ntom@example.edu,\n")
    for page, status, grades in (
        ("marking-a-class.md", "pending", ["", ""]),
        ("written-parts.md", "marked", ["17", "0.5"]),
        ("regrades.md", "marked", ["17", "5.5"]),
    ):
        follow(f"guides/{page}", tmp_path)
        assert column(tmp_path / "marks/grades.csv", "status") == [status, status]
        assert column(tmp_path / "marks/gradebook.csv", "Grade") == grades


def test_a_shipped_assignment_is_built_copied_and_regraded(tmp_path):
    assert "10/10" in follow("guides/shipped-assignment.md", tmp_path)
    assert (tmp_path / "out-mine/student.zip").exists()

    numbers = (tmp_path / "out/variants.csv").read_text()
    follow("reference/regrades.md", tmp_path)
    assert (tmp_path / "out/variants.csv").read_text() == numbers
    write_files(tmp_path, {"work/answers.txt": "c: 1"})
    assert "3/10" in python(tmp_path, "-m", "bayesgrade", "grade", "out/autograder.zip", "work")


def test_the_own_code_guide(tmp_path):
    assert "10/10" in follow("guides/own-code.md", tmp_path)


def test_the_gradescope_guide_shows_what_the_build_prints(tmp_path):
    page = "guides/gradescope.md"
    [shown] = [text for language, _, text in blocks(page) if language == "text"]
    assert follow(page, tmp_path) == shown


def test_the_fresh_numbers_guide(tmp_path):
    assert "10/10" in follow("guides/fresh-numbers.md", tmp_path)
    assert (tmp_path / "out-variants/variants/6/handout.html").exists()


def test_the_students_guide(built, tmp_path):
    zipfile.ZipFile(built("factors") / "student.zip").extractall(tmp_path)
    (tmp_path / "variable_elimination.py").write_text(MODEL)
    assert "6 passed" in follow("guides/students.md", tmp_path)


def test_the_python_example():
    results = doctest.testfile(str(ROOT / "docs/reference/python-api.md"), module_relative=False)
    assert results.attempted and not results.failed


def test_the_documented_spellings_of_a_number_are_read():
    page = (ROOT / "docs/reference/answers.md").read_text()
    rows = re.findall(r"^\| (?:Decimal|Percentage|Fraction) \|.*", page, re.M)
    assert {read_number(each).value for each in re.findall("`(.*?)`", "".join(rows))} == {0.25}


def new_kind():
    """The two modules of the documented example, by path."""
    return {title: text for _, title, text in blocks("development/extending.md") if title}


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def python(folder, *arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("files", [new_kind(), UNTYPED_KIND], ids=["documented", "untyped"])
def test_a_new_question_kind_needs_only_its_two_modules(files, tmp_path):
    source, quiz = tmp_path / "source", tmp_path / "quiz"
    shutil.copytree(ROOT / "autograder", source / "autograder")
    for name in ("assignments", "reference", "student_template"):
        (source / name).symlink_to(ROOT / name)
    assert len(files) == 2 and not any((source / name).exists() for name in files)
    write_files(source, files)
    toml = 'format = 1\ntitle = "Quiz"\n[questions]\n'
    toml += 'q = { kind = "word", marks = 2, answer = "Bayes" }'
    write_files(quiz, {"assignment.toml": toml, "handout.md": "Name the theorem."})

    def bayesgrade(*arguments):
        path = str(source / "autograder")
        return python(tmp_path, "-m", "bayesgrade", *arguments, PYTHONPATH=path)

    bayesgrade("build", quiz, "-o", "out")
    assert "Bayes" in (tmp_path / "out/key.html").read_text()
    zipfile.ZipFile(tmp_path / "out/student.zip").extractall(kit := tmp_path / "kit")
    assert "Write one word." in (kit / "handout.md").read_text()
    for word, score in ("bayes", "2/2"), ("Laplace", "0/2"):
        (kit / "answers.txt").write_text(f"q: {word}")
        assert score in bayesgrade("grade", "out/autograder.zip", kit / "answers.txt")
    assert "Bayes" not in python(kit, "check.py")


def test_the_new_kind_and_every_shipped_kind_fit_the_protocols(tmp_path):
    marked = [each.name for each in iter_modules(questions.__path__)]
    marked = [n for n in marked if hasattr(import_module(f"{questions.__name__}.{n}"), "judge")]
    lines = [
        "from bayesgrade.authoring.kinds import Entry, EntryKind, EntryTraits",
        "from bayesgrade.questions.kind import Kind, Traits",
        "def marks[P, K](kind: Kind[P, K], traits: Traits[P, K] | None = None) -> None: ...",
        "def compiles[S: Entry](kind: EntryKind[S], _: EntryTraits | None = None) -> None: ...",
    ]
    for check, package, names in ("marks", questions, marked), ("compiles", kinds, kind_names()):
        for module in (f"{package.__name__}.{name}" for name in [*names, "word"]):
            has_traits = not module.endswith(".word") and hasattr(import_module(module), "TRAITS")
            traits = f", {module}.TRAITS" if has_traits else ""
            lines += [f"import {module}", f"{check}({module}{traits})"]
    # Strict mypy reports an unused comment, so this line shows that the check can fail.
    lines.append("marks(bayesgrade.authoring.kinds.word)  # type: ignore[arg-type]")
    files = new_kind() | {"autograder/fits.py": "\n".join(lines)}
    write_files(tmp_path, files)
    # This shares the cache that `make lint` fills, which keeps it quick.
    paths = [tmp_path / name for name in files]
    python(ROOT, "-m", "mypy", "--strict", *paths, MYPYPATH=str(tmp_path / "autograder"))


def test_the_readme_or_the_reference_index_links_to_every_page():
    indexes = ROOT / "README.md", ROOT / "docs/reference/README.md"
    linked = {
        (index.parent / file).resolve()
        for index in indexes
        for file in re.findall(r"\]\(([\w./-]+)", index.read_text())
    }
    assert {page.resolve() for page in PAGES} <= linked


def test_the_map_names_real_folders_and_all_of_bayesgrades():
    named = set(
        re.findall(r"`([\w/]+(?:/|\.py))`", (ROOT / "docs/development/folders.md").read_text())
    )
    packages = [ROOT / name for name in ("autograder", "reference", "student_template", "tests")]
    for name in named:
        assert (ROOT / name).exists() or any(any(each.rglob(name)) for each in packages), name
    folders = (ROOT / "autograder/bayesgrade").glob("*/__init__.py")
    assert {f"{each.parent.name}/" for each in folders} <= named


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(
        r"\]\(([\w./-]*)(?:#([\w-]+))?\)", re.sub("`.*?`", "", BLOCK.sub("", page.read_text()))
    ):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
