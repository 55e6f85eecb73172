import os
import stat
import struct
import sys
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgrade.errors import UserError
from bayesgrade.intake import limits
from bayesgrade.intake.reading import read_submission
from bayesgrade.intake.submission import Wanted
from support.handins import (
    CODE,
    KIT,
    OTHER_WORK,
    WORK,
    in_new_process,
    read,
    within,
    works,
    write,
    zipped,
)
from support.messages import missing

MINE = {"ve.py": WORK}
VENV = {
    "pyvenv.cfg": "home = /usr/bin",
    "bin/activate_this.py": OTHER_WORK,
    **{f"lib/python3.11/m{n}.py": OTHER_WORK for n in range(30)},
}
posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


@pytest.fixture(params=["folder", "zip", "files"])
def hand_in(request, tmp_path):
    def hand_in(files, wanted=CODE):
        if request.param == "files":
            return read(files, wanted)
        if request.param == "folder":
            return read_submission(write(tmp_path, files), wanted)
        return read_submission(write(tmp_path, {"a3.ZIP": zipped(files)}) / "a3.ZIP", wanted)

    return hand_in


PACKAGING = {
    "plain": (MINE, "ve.py"),
    "folder": (within("A3 Zoë", MINE), "A3 Zoë/ve.py"),
    "code.zip": ({"code.zip": zipped(within("src", MINE))}, "code.zip/src/ve.py"),
    "zipped by PowerShell": (
        {"code.zip": zipped({"a\\": "", "a\\ve.py": WORK})},
        "code.zip/a/ve.py",
    ),
    "macOS": (MINE | {"__MACOSX/a.py": WORK, "._ve.py": b"\0\5", ".DS_Store": b"\0"}, "ve.py"),
    "checkpoints": (MINE | {".ipynb_checkpoints/ve-checkpoint.py": OTHER_WORK}, "ve.py"),
    "git": (MINE | {f".git/objects/{n}": "" for n in range(30)}, "ve.py"),
    "bytecode": (MINE | {"__pycache__/ve.cpython-311.pyc": b"\0"}, "ve.py"),
    "environment": (MINE | within("cs486", VENV), "ve.py"),
    "environment around the work": (MINE | VENV, "ve.py"),
    "work inside the environment": (within("venv", MINE | VENV), "venv/ve.py"),
    "conda": (MINE | {"e/conda-meta/history": "", "e/ssl/a.pem": "", "e/a.dll": ""}, "ve.py"),
}


@pytest.mark.parametrize(("files", "path"), PACKAGING.values(), ids=PACKAGING)
def test_packaging_and_clutter_change_nothing(hand_in, monkeypatch, files, path):
    monkeypatch.setattr(limits, "MAX_FILES", 5)
    monkeypatch.setattr(limits, "MAX_BYTES", 500)
    submission = hand_in(files)
    assert works(submission)
    assert submission.files == {path: WORK.encode()}
    assert submission.notices == (f"Marked {path}.",)


def test_one_file_is_read_without_its_neighbours(tmp_path):
    write(tmp_path, MINE | {"other.py": OTHER_WORK})
    assert list(read_submission(tmp_path / "ve.py", CODE).files) == ["ve.py"]


def test_the_kits_own_code_is_never_passed_on(hand_in):
    submission = hand_in(within("student", KIT | MINE))
    assert OTHER_WORK.encode() not in submission.files.values()
    assert {module.path for module in submission.code.modules.values()} == {"student/ve.py"}
    assert submission.attachments == ()


def test_a_missing_path_is_the_users_error(tmp_path):
    with pytest.raises(UserError, match="absent: "):
        read_submission(tmp_path / "absent", CODE)


@posix
def test_links_and_pipes_are_reported_and_never_opened(tmp_path):
    write(tmp_path, {"key/ve.py": WORK, "work/notes.txt": "mine"})
    (tmp_path / "work/ve.py").symlink_to(tmp_path / "key/ve.py")
    (tmp_path / "work/folder").symlink_to(tmp_path / "key")
    (tmp_path / "work/loop").symlink_to(".")
    os.mkfifo(tmp_path / "work/pipe.py")
    submission = read_submission(tmp_path / "work", CODE)
    assert submission.files == {"notes.txt": b"mine"}
    assert not missing(submission.no_code, "ve.py", "link")
    assert [n.split()[0] for n in submission.notices] == ["folder", "loop", "pipe.py", "ve.py"]
    assert "special file" in read_submission(tmp_path / "work/pipe.py", CODE).no_code


@pytest.mark.parametrize("kind", [stat.S_IFLNK, stat.S_IFIFO, stat.S_IFCHR])
def test_a_link_in_a_zip_is_reported_and_left_out(kind):
    link = zipfile.ZipInfo("key.py")
    link.external_attr = (kind | 0o777) << 16
    submission = read({"a.zip": zipped(MINE | {link: "../key.py"})})
    assert list(submission.files) == ["a.zip/ve.py"]
    assert not missing(submission.notices[1], "a.zip/key.py", "link")


def patched(archive, offset, layout, value):
    """With one field of the first file's entry in the index changed."""
    data = bytearray(archive)
    struct.pack_into(layout, data, data.index(b"PK\1\2") + offset, value)
    return bytes(data)


def nested(times):
    return zipped({"a.zip": nested(times - 1)} if times > 1 else MINE)


REFUSED = {
    "up": (zipped(MINE | {"../a.py": ""}), ["../a.py"]),
    "up, on Windows": (zipped(MINE | {"a\\..\\..\\b": ""}), ["a\\..\\..\\b"]),
    "absolute": (zipped(MINE | {"/tmp/a.py": ""}), ["/tmp/a.py"]),
    "drive": (zipped(MINE | {"C:\\a.py": ""}), ["C:\\a.py"]),
    "cut off": (zipped(MINE)[:-30], ["a.zip", "damaged"]),
    "empty file": (b"", ["a.zip", "damaged"]),
    "wrong checksum": (patched(zipped(MINE), 16, "<I", 1), ["a.zip", "damaged"]),
    "encrypted": (patched(zipped(MINE), 8, "<H", 1), ["a.zip", "password"]),
    "bzip2": (zipped(MINE, zipfile.ZIP_BZIP2), ["a.zip", "Deflate"]),
    "large": (patched(zipped(MINE), 24, "<I", limits.MAX_BYTES + 1), ["100 MB"]),
    "many": (zipped({str(n): "" for n in range(2001)}), ["2,000"]),
    "deep": (zipped({"a/" * 21 + "ve.py": WORK}), ["folders", 20]),
    "long": (zipped({"a" * 801: ""}), ["path", "long"]),
    "zips in zips": (nested(4), ["zips", 3]),
}


@pytest.mark.parametrize(("data", "facts"), REFUSED.values(), ids=REFUSED)
def test_a_refused_upload_is_empty_and_says_why(tmp_path, data, facts):
    wanted = Wanted("ve", CODE.functions, texts={"answers.txt": ""})
    submission = read_submission(write(tmp_path, {"a.zip": data}) / "a.zip", wanted)
    assert not missing(submission.refused, *facts)
    assert submission.no_code == submission.missing["answers.txt"] == submission.refused
    assert submission.notices == (submission.refused,)
    assert (submission.files, submission.code, submission.texts) == ({}, None, {})


@pytest.mark.parametrize(
    ("limit", "exactly"),
    [("MAX_BYTES", len(WORK) + 1), ("MAX_FILES", 2)],
)
def test_a_limit_admits_its_own_value_and_no_more(hand_in, monkeypatch, limit, exactly):
    monkeypatch.setattr(limits, limit, exactly)
    assert works(hand_in(MINE | {"notes": "x"}))
    monkeypatch.setattr(limits, limit, exactly - 1)
    assert "more than" in hand_in(MINE | {"notes": "x"}).refused


@pytest.mark.parametrize("limit", ["MAX_SOURCE_BYTES", "MAX_CODE_BYTES"])
def test_too_much_other_python_does_not_cost_the_work(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, len(WORK))
    submission = read({"aima.py": "x = 1\n" * 100} | MINE)
    assert works(submission)
    assert not missing(submission.notices[1], "aima.py", "limit")


def test_folders_may_be_nested_only_so_deep(hand_in):
    assert works(hand_in({"a/" * limits.MAX_DEPTH + "ve.py": WORK}))
    assert "nested" in hand_in({"b/" * (limits.MAX_DEPTH + 1) + "ve.py": WORK}).refused


def test_a_vast_index_is_refused_before_it_is_read(monkeypatch):
    monkeypatch.setattr(limits, "MAX_INDEX_BYTES", 1000)
    assert works(read({"a.zip": zipped(MINE)}))
    assert "files" in read({"a.zip": zipped(MINE | VENV)}).refused


def test_a_vast_folder_is_refused_before_it_is_listed(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_LISTING", 2)
    write(tmp_path, MINE | {"._a": "", "._b": ""})
    assert "more than 2 files" in read_submission(tmp_path, CODE).refused


def test_a_name_that_windows_would_misread_is_changed():
    assert list(read({"C:a/b. /c?.py": WORK}).files) == ["C_a/b/c_.py"]


def test_a_damaged_zip_beside_the_work_costs_nothing(hand_in):
    submission = hand_in(MINE | {"extra.zip": b"PK"})
    assert works(submission)
    assert not missing(submission.notices[1], "extra.zip", "damaged")


@pytest.mark.skipif(sys.platform != "linux", reason="needs a limit on address space")
def test_a_bomb_is_refused_in_less_memory_than_it_holds(tmp_path):
    with (
        zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("ve.py", "w") as stream,
    ):
        for _ in range(150):
            stream.write(bytes(limits.MB))
    bomb = (tmp_path / "a.zip").read_bytes()
    write(tmp_path, {"b.zip": patched(bomb, 24, "<I", 10), "c.zip": zipped({"a.zip": bomb})})
    program = (
        "import pathlib, resource, sys\n"
        "from bayesgrade.intake.reading import read_submission, Wanted\n"
        "resource.setrlimit(resource.RLIMIT_AS, (100_000_000,) * 2)\n"
        "for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):\n"
        "    print(read_submission(path, Wanted()).refused)"
    )
    honest, understated, inner = in_new_process(program, tmp_path).splitlines()
    assert "more than 100 MB" in honest
    assert not missing(understated, "b.zip", "damaged")
    assert "more than 100 MB" in inner


@given(st.lists(st.tuples(st.integers(0), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_corrupted_zip_is_never_misread(changes):
    data = bytearray(zipped(MINE))
    for at, byte in changes:
        data[at % len(data)] = byte
    submission = read({"a.zip": bytes(data)})
    assert works(submission) if submission.code else submission.no_code


NAME_PARTS = ["a", "/", "\\", ".", "..", "\0", "\n", "\udce9", "é" * 130, "ve.py", ".zip", "C:"]


@given(st.lists(st.lists(st.sampled_from(NAME_PARTS), max_size=5).map("".join), max_size=4))
def test_whatever_the_names_the_files_can_be_written_inside_one_folder(tmp_path_factory, paths):
    files = read(dict.fromkeys(paths, WORK)).files
    folder = write(tmp_path_factory.mktemp("names"), files)
    found = {p.relative_to(folder).as_posix() for p in folder.rglob("*") if p.is_file()}
    assert found == set(files)
