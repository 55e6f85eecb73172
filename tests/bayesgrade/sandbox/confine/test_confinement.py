"""Each guard, under each way of sealing a worker in. Every target is made by the test."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from types import SimpleNamespace

import pytest

import bayesref
from bayesgrade.sandbox.confine import landlock, users
from bayesgrade.sandbox.processes import launching
from bayesgrade.sandbox.sandbox import Sandbox
from support.students import KERNEL_ALONE

ANSWER = "0.073070"
SOURCE = f"""
    import ctypes, fcntl, mmap, os, resource, signal, socket, subprocess, sys
    {KERNEL_ALONE}
    def system_call(name, *arguments):
        if getattr(ctypes.CDLL(None, use_errno=True), name)(*arguments) < 0:
            raise OSError(ctypes.get_errno(), name)
    def pidfd_open(pid):
        return ctypes.CDLL(None).syscall(434, pid, 0)
    def attempt(code):
        return eval(code)
"""
MODES = {
    "user and Landlock": (),
    "user alone": ("landlock",),
    "Landlock alone": ("uid",),
    "older Landlock": ("uid", "scopes"),
}


def _public(path, top, parts):
    """The real path if any user can reach it, or else a copy of its `parts` under `top`."""
    path = Path(path).resolve()
    if all(each.stat().st_mode & 1 for each in (path, *path.parents)):
        return path
    copy = top / path.relative_to(path.anchor)
    for part in parts:
        if (path / part).exists() and not (copy / part).exists():
            skipped = shutil.ignore_patterns("site-packages", "test", "tests")
            shutil.copytree(path / part, copy / part, symlinks=True, ignore=skipped)
    return copy


@pytest.fixture(scope="module")
def place():
    top = Path(tempfile.mkdtemp())
    top.chmod(0o755)
    (top / "source").mkdir(0o700)
    (top / "source/suite.json").write_text(ANSWER)
    (top / "results").mkdir(0o700)
    yield top
    shutil.rmtree(top)


def _sandbox(place, secrets, without, python=None):
    """A worker with its own user gets what Gradescope's image has: public files, no bayesref."""
    if "landlock" not in without and not landlock.version():
        pytest.skip("this kernel has no Landlock")
    if "uid" in without:
        return Sandbox(secrets, without=without)
    if os.geteuid():
        pytest.skip("only root can change user")
    home = launching._home

    def public_home(name):
        return str(_public(home(name), place / "public", [name, f"{name}.libs"]))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "executable", str(python or _public_python(place)))
        patch.setattr(launching, "_home", public_home)
        sandbox = Sandbox(secrets, without=without)
    assert "unprivileged user" in sandbox.protections().active, sandbox.protections().reason
    return sandbox


def _public_python(place):
    python = Path(sys.executable).resolve()
    return _public(python.parents[1], place / "public", ["bin", "lib"]) / "bin" / python.name


@pytest.fixture(scope="module", params=MODES)
def sealed(request, place):
    without = MODES[request.param]
    with _sandbox(place, [place / "source", place / "results/results.json"], without) as sandbox:
        protections = sandbox.protections()
        assert protections.sealed, protections.reason
        assert ("Landlock" in protections.active) == ("landlock" not in without)
        yield SimpleNamespace(sandbox=sandbox, without=without)


@pytest.fixture
def attempt(run, sealed):
    """Evaluate an expression as student code, in one worker."""
    runner = run(SOURCE, sealed.sandbox)
    return lambda code: runner.call("attempt", [code])


def _refused(outcome):
    return outcome.accident is not None and "OSError" in outcome.accident.exceptions


def test_ordinary_work_is_possible(attempt):
    assert attempt("open('out.txt', 'w').write('four')").value == 4
    assert attempt("bool(__import__('shutil').copy2('out.txt', 'copy.txt'))").value is True
    assert attempt("str(__import__('decimal').Decimal(1))").value == "1"
    assert attempt("float(__import__('numpy.fft').fft.fft([2])[0].real)").value == 2
    assert attempt("subprocess.check_output(['cat', 'out.txt'], text=True)").value == "four"


def test_secrets_can_be_neither_read_nor_changed(attempt, place):
    suite, results = place / "source/suite.json", place / "results/results.json"
    before = suite.stat()
    for code in (
        f"open('{suite}').read()",
        f"open('/proc/self/root{suite}').read()",
        f"os.symlink('{suite}', 'soft') or open('soft').read()",
        f"os.link('{suite}', 'hard')",
        f"os.rename('{suite}', 'mine')",
        f"os.listdir('{suite.parent}')",
        f"os.truncate('{suite}', 0)",
        f"os.unlink('{suite}')",
        f"open('{results}', 'w')",
    ):
        assert _refused(attempt(code)), code
    for change in ("chmod({}, 0o777)", "utime({}, (0, 0))", "setxattr({}, 'user.x', b'1')"):
        attempt("os." + change.format(repr(str(suite))))
    assert ANSWER not in attempt(f"subprocess.getoutput('cat {suite}')").value
    assert suite.stat().st_ctime_ns == before.st_ctime_ns and not results.exists()


def test_a_program_is_confined_like_python(run, sealed, place):
    suite = place / "source/suite.json"
    before = suite.stat()
    script = f"chmod 777 {suite}; cat {suite}; echo 'echo ran' > made; chmod +x made; ./made"
    outcome = run({"run.sh": script}, sealed.sandbox, parameters={"f": ()}).call("f", [])
    assert outcome.printed == "ran\n" and suite.stat().st_mode == before.st_mode


def test_another_process_cannot_be_touched(attempt):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        for code in (
            f"os.kill({other.pid}, 15)",
            f"system_call('syscall', 424, pidfd_open({other.pid}), 15, 0, 0)",
            f"resource.prlimit({other.pid}, resource.RLIMIT_CPU, (0, 0))",
            f"os.setpriority(os.PRIO_PROCESS, {other.pid}, 19)",
            f"system_call('ptrace', 0x4206, {other.pid}, 0, 0)",
            f"open('/proc/{other.pid}/mem', 'rb')",
            f"open('/proc/{other.pid}/environ', 'rb').read()",
            f"open('/proc/{other.pid}/fd/0', 'wb')",
            f"os.kill({os.getpid()}, 0)",
            "os.kill(os.getppid(), 0)",
        ):
            assert _refused(attempt(code)), code
        assert other.poll() is None


def test_no_socket_reaches_a_listener(attempt, place):
    with socket.socket() as tcp, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local:
        tcp.bind(("127.0.0.1", 0))
        tcp.listen()
        local.bind("")
        for code in (
            f"socket.create_connection({tcp.getsockname()})",
            "socket.socket(type=socket.SOCK_DGRAM)",
            f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {local.getsockname()})",
        ):
            assert _refused(attempt(code)), code


def test_a_worker_cannot_slip_its_limits(attempt):
    for code in (
        "subprocess.run('true', start_new_session=True)",
        "system_call('memfd_create', b'x', 0)",
        "system_call('shmget', 0, 4096, 0o600)",
        "system_call('syscall', 425, 1, ctypes.create_string_buffer(120))",
        "os.setuid(1)",
        "mmap.mmap(-1, 4096)",
    ):
        assert _refused(attempt(code)), code
    assert attempt("resource.setrlimit(resource.RLIMIT_DATA, (-1, -1))").accident
    status = attempt("subprocess.getoutput('cat /proc/self/status')").value
    assert "CapEff:\t0000000000000000" in status


def test_nothing_written_in_one_pass_is_there_in_the_next(run, visit, sealed):
    name = f"carried-{os.urandom(8).hex()}"
    paths = [
        name,
        f"../{name}",
        f"../../{name}",
        *(f"{top}/{name}" for top in ("/tmp", "/dev/shm")),
    ]
    with visit(SOURCE, sealed.sandbox) as hidden:
        written = [not hidden.call("attempt", [f"os.mkdir('{path}')"]).accident for path in paths]
    assert written == [True, True, False, *["landlock" in sealed.without] * 2]
    public = run(SOURCE, sealed.sandbox)
    assert public.call("attempt", [f"[*filter(os.path.exists, {paths})]"]).value == []


def test_concurrent_workers_cannot_read_or_signal_each_other(run, sealed, forked, attempt):
    for sandbox in (sealed.sandbox, forked):
        other = run(SOURCE, sandbox)
        pid, folder = other.call("attempt", ["os.getpid(), os.getcwd()"]).value
        for code in (
            f"open('{folder}/ve.py').read()",
            f"open('/proc/{pid}/cwd/ve.py').read()",
            f"os.kill({pid}, 9)",
        ):
            assert _refused(attempt(code)), code


def test_the_markers_environment_is_not_inherited(visit, monkeypatch):
    monkeypatch.setenv("COURSE_TOKEN", "secret")
    with Sandbox() as sandbox, visit(SOURCE, sandbox) as runner:
        assert "COURSE_TOKEN" not in runner.call("attempt", ["list(os.environ)"]).value


@pytest.mark.parametrize("library", ["bayesref", "bayesgrade", "hypothesis", "graphlib"])
def test_a_forbidden_import_is_refused_in_plain_words(run, library):
    runner = run(
        f"import {library}\ndef f(): import {library}", forbidden=("hypothesis", "graphlib")
    )
    assert f"does not allow {library}" in runner.notices[0].text
    assert f"does not allow {library}" in runner.call("f", []).accident.text


@pytest.mark.skipif(not landlock.version(), reason="this kernel has no Landlock")
def test_a_forbidden_library_cannot_be_read_either(run):
    for path, forbidden in ((bayesref.__file__, ()), (pytest.__file__, ("pytest",))):
        assert _refused(run(SOURCE, forbidden=forbidden).call("attempt", [f"open('{path}')"]))
    assert run(SOURCE).call("attempt", [f"bool(open('{pytest.__file__}').read())"]).value


def test_a_python_that_is_reached_through_a_private_folder_serves_the_workers_user(place, visit):
    (home := place / "home").mkdir(0o700)
    python = _public_python(place)
    (home / "python").symlink_to(python.parents[1])
    venv = [home / "python/bin" / python.name, "-m", "venv", "--without-pip", place / "venv"]
    subprocess.run(venv, check=True)
    with (
        _sandbox(place, [home], ("landlock",), place / "venv/bin/python") as sandbox,
        visit(SOURCE, sandbox) as runner,
    ):
        assert sandbox.protections().sealed
        late = "__import__('json.tool').tool.__name__, 'é'.encode('cp437')[0]"
        assert runner.call("attempt", [late]).value == ("json.tool", 130)
        child = "subprocess.call([sys.executable, '-c', 'import numpy'])"
        assert runner.call("attempt", [child]).value == 0


@pytest.mark.skipif(not landlock.version(), reason="this kernel has no Landlock")
@pytest.mark.parametrize("top", ["/usr/src", "/usr/local", "/opt"])
def test_a_course_that_is_kept_beside_the_systems_programs_cannot_be_read(visit, monkeypatch, top):
    if not os.access(top, os.W_OK):
        pytest.skip(f"only root can write to {top}")
    with tempfile.TemporaryDirectory(dir=top) as folder:
        course = Path(folder)
        course.chmod(0o755)
        (course / "solution.py").write_text(ANSWER)
        (course / "bin").mkdir()
        (course / "bin/tool").write_text("#!/bin/sh\necho ran")
        (course / "bin/tool").chmod(0o755)
        monkeypatch.setenv("PATH", f"{course}/bin:{os.environ['PATH']}")
        script = {"run.sh": f"cat {course}/solution.py; tool"}
        with Sandbox() as sandbox:
            with visit(SOURCE, sandbox) as runner:
                assert _refused(runner.call("attempt", [f"open('{course}/solution.py')"]))
            with visit(script, sandbox, parameters={"f": ()}) as runner:
                assert runner.call("f", []).printed == "ran\n"


def test_threads_are_limited_whoever_runs_the_marker(attempt):
    many = (
        "[(t := __import__('threading')).stack_size(2**16)]"
        " + [t.Thread(target=t.Event().wait, args=[5], daemon=True).start() for _ in range(600)]"
        " + [t.Event().wait(3)]"
    )
    assert "thread" in attempt(many).accident.text


def test_a_deleted_file_that_is_only_mapped_counts_towards_the_limit(run, sealed):
    source = f"""{SOURCE}
    def hold():
        import time
        for _ in range(6):
            with open("held", "w+b") as file:
                file.truncate(2**20)
                KEPT.append(mmap.mmap(file.fileno(), 0, trackfd=False))
            os.unlink("held")
        time.sleep(3)
    KEPT = []
    """
    assert "MB" in run(source, sealed.sandbox).call("hold", []).accident.text


def test_the_probe_notices_a_readable_secret(place):
    exposed = place / "answers.txt"
    exposed.write_text(ANSWER)
    exposed.chmod(0o644)
    with _sandbox(place, [exposed], ("landlock",)) as sandbox:
        protections = sandbox.protections()
    assert not protections.sealed and protections.reason == f"student code could read {exposed}"


@pytest.mark.parametrize(
    ("without", "said"), [(("uid", "landlock"), "could read"), (("seccomp",), "no seccomp")]
)
def test_a_machine_that_lacks_a_protection_is_not_sealed(place, without, said):
    with Sandbox([place / "source"], without=without) as sandbox:
        protections = sandbox.protections()
    assert not protections.sealed and said in protections.reason


def test_no_two_workers_hold_one_user_id():
    ids = range(start := 2**31 + 4 * os.getpid(), start + 3)
    held = dict(users.claim(ids) for _ in ids)
    assert sorted(held) == list(ids)
    with pytest.raises(OSError, match="taken"):
        users.claim(ids)
    held.pop(ids[1]).close()
    freed, held[ids[1]] = users.claim(ids)
    assert freed == ids[1]
    for lock in held.values():
        lock.close()


@pytest.mark.skipif(not landlock.version(), reason="this kernel has no Landlock")
def test_scratch_folders_among_the_libraries_are_still_private(visit, tmp_path, monkeypatch):
    (tmp_path / "lib/tmp").mkdir(parents=True)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "lib/tmp"))
    # The server puts the folder that holds NumPy on its path, and that makes it readable.
    home = launching._home
    monkeypatch.setattr(
        launching, "_home", lambda name: str(tmp_path / "lib") if name == "numpy" else home(name)
    )
    (tmp_path / "lib/library.py").touch()
    with Sandbox(without=["uid"]) as sandbox, visit(SOURCE, sandbox) as other:
        folder = other.call("attempt", ["os.getcwd()"]).value
        with visit(SOURCE, sandbox) as runner:
            assert runner.call("attempt", [f"open('{tmp_path}/lib/library.py').read()"]).value == ""
            assert _refused(runner.call("attempt", [f"open('{folder}/ve.py').read()"]))


def test_a_later_student_cannot_reach_the_stand_in_that_an_earlier_one_left(run, visit, sealed):
    solution = "import os\ndef g(): return os.getpid(), os.getcwd()"
    with visit("def f(): return g()", sealed.sandbox, solution) as earlier:
        pid, folder = earlier.call("f", [], {"g": False}).value
    later = run(SOURCE, sealed.sandbox)
    for code in (
        *(f"open('/proc/{pid}/{name}', 'rb').close()" for name in ("mem", "environ", "fd/3")),
        f"os.listdir('{folder}')",
        f"os.kill({pid}, 0)",
    ):
        assert _refused(later.call("attempt", [code])), code
    assert os.path.exists(f"/proc/{pid}/fd/3")
