"""Code meets the same refusal in marking, in the self-test and in a notebook."""

import socket

import pytest

from bayesgrade.sandbox.local import LocalRunner
from bayesgrade.sandbox.sandbox import Sandbox
from bayesgrade.suite import Rules

SOURCE = """
import asyncio, concurrent.futures as futures, importlib, multiprocessing as mp
import multiprocessing.pool
import os, pathlib, shutil, socket, subprocess, tempfile
import numpy as np
def attempt(code): return eval(code)
"""
REFUSED = {
    "mp.Pool(2)": "ThreadPoolExecutor",
    "mp.pool.ThreadPool(2)": "ThreadPoolExecutor",
    "mp.Process(target=print).start()": "ThreadPoolExecutor",
    "mp.get_context('fork').Process(target=print).start()": "ThreadPoolExecutor",
    "__import__('mmap').mmap(-1, 4096)": "memory",
    "mp.Queue()": "ThreadPoolExecutor",
    "mp.Manager()": "ThreadPoolExecutor",
    "futures.ProcessPoolExecutor(2).submit(int).result()": "ThreadPoolExecutor",
    "socket.create_connection(LISTENER)": "network",
    "open(ELSEWHERE + '/data.txt')": "data.txt",
    "pathlib.Path(ELSEWHERE, 'log.txt').write_text('')": "log.txt",
    "os.mkdir(ELSEWHERE + '/made')": "made",
    "subprocess.run('true', start_new_session=True)": "session",
    "importlib.import_module('bayesgrade.traces.checker')": "bayesgrade",
    "__import__('bayesgrade.values')": "bayesgrade",
}
ALLOWED = [
    "mp.cpu_count()",
    "futures.ThreadPoolExecutor(1).submit(int, '1').result()",
    "asyncio.run(asyncio.sleep(0, 1))",
    "pathlib.Path('log.txt').write_text('1')",
    "os.makedirs(os.path.abspath('a/b'), exist_ok=True) or shutil.rmtree('a') or 1",
    "tempfile.TemporaryDirectory().cleanup() or 1",
    "np.save('x.npy', 1) or np.load('x.npy')",
    "open(os.devnull, 'w').close() or 1",
    "subprocess.run('true').returncode + 1",
    "importlib.import_module('xml.dom.minidom').__name__",
]


@pytest.fixture(scope="module")
def unconfined():
    with Sandbox(confine=False) as forked, Sandbox(method="spawn") as spawned:
        yield forked, spawned


@pytest.fixture
def runners(run, unconfined, tmp_path, monkeypatch):
    (kit := tmp_path / "kit").mkdir()
    (tmp_path / "data.txt").touch()
    monkeypatch.chdir(kit)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        source = f"{SOURCE}ELSEWHERE, LISTENER = {str(tmp_path)!r}, {listener.getsockname()}"
        exec(source, namespace := {})
        notebook = LocalRunner(namespace, Rules(), folder=kit)
        yield [run(source), *(run(source, each) for each in unconfined), notebook]


def test_what_marking_forbids_is_refused_everywhere_in_the_same_words(runners):
    for code, named in REFUSED.items():
        accidents = [runner.call("attempt", [code]).accident for runner in runners]
        assert all(accidents), code
        assert len({each.text for each in accidents}) == 1, accidents
        assert named in accidents[0].text and "Error" not in accidents[0].text, code


def test_what_marking_allows_works_everywhere(runners):
    for code in ALLOWED:
        outcomes = [runner.call("attempt", [code]) for runner in runners]
        assert all(each.value for each in outcomes), (code, outcomes)


def test_a_notebook_is_free_again_after_the_check(runners, tmp_path):
    assert runners[-1].call("attempt", ["open(ELSEWHERE + '/data.txt')"]).accident
    assert (tmp_path / "data.txt").read_text() == ""
    assert __import__("bayesgrade.values").values
