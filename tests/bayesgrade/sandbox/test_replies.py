import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bayesgrade.sandbox.budget import Budget
from bayesgrade.sandbox.progress import History
from bayesgrade.sandbox.remote import RemoteRunner
from bayesgrade.sandbox.wire import pack, unpack
from bayesgrade.suite import Rules
from bayesgrade.values import encode

WORDS = [
    "done",
    "at",
    "ask",
    "loaded",
    "ready",
    "raised",
    "ve.py",
    "g",
    "",
    "AAAAAAAAAAA=",
    "\ud800",
]
TAGS = ["table", "tuple", "dict", "set", "record", "other"]
anything = st.recursive(
    st.none() | st.booleans() | st.integers(-1, 3) | st.floats() | st.sampled_from(WORDS),
    lambda inner: (
        st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(TAGS), inner, max_size=2)
    ),
    max_leaves=10,
)
GENUINE = [
    ["loaded", [["text", "ve.py", 1]], "", [["ve.py", "AAAAAAAAAAA="]]],
    ["at", ["ve.py", 0, 1, False]],
    ["ask", "g", [1]],
    ["done", 1, {"table": [["A"], [1], "AAAAAAAAAAA="]}, "", None, [[0, {"set": [1]}]], ""],
    ["done", 1, None, "", ["raised", "text", "ve.py", 1, ["ValueError"]], [], "process"],
]


@st.composite
def spoiled(draw, value):
    """The value with one part, at any depth, replaced."""
    if isinstance(value, dict):
        return {tag: draw(spoiled(body)) for tag, body in value.items()}
    if not isinstance(value, list) or not value or not draw(st.integers(0, 5)):
        return draw(anything)
    at = draw(st.integers(0, len(value) - 1))
    return [*value[:at], draw(spoiled(value[at])), *value[at + 1 :]]


messages = st.sampled_from(GENUINE) | st.sampled_from(GENUINE).flatmap(spoiled)
lines = messages.map(lambda message: json.dumps(message).encode() + b"\n")
noise = st.binary(max_size=8) | st.just(b'Timeout (0:01)!\n  File "ve.py", line 2 in f\n')


class Scripted:
    """Stands for the sandbox and all its workers, which say what they are told to and then die."""

    pid = -1

    def __init__(self, script):
        self.script, self.starts = script, 0

    def start(self, job):
        self.starts += 1
        assert self.starts < 100
        self.pending = [b'["ready"]\n', *self.script]
        return self

    def send(self, data):
        pass

    def receive(self, seconds):
        return self.pending.pop(0) if self.pending else b""

    def ask_where(self):
        pass

    def end(self):
        return 1, ""


@settings(max_examples=400)
@given(loads=st.booleans(), script=st.lists(lines | lines | noise, max_size=4))
def test_no_reply_crashes_or_hangs_the_marker(submit, loads, script):
    workers = Scripted([pack("loaded", [], "", [])] * loads + script)
    with RemoteRunner(workers, submit("pass"), Rules(), Budget(), History()) as runner:
        outcomes = [runner.call(name, [0]) for name in "fg"]
    for outcome in outcomes:
        encode([outcome.value, outcome.changed])
        for said in (outcome.accident, *runner.notices):
            if said:
                assert said.text.encode().decode() == said.text and said.cell in ("", "ve.py")


@pytest.mark.parametrize(
    "make",
    [
        lambda: b"[" * 100_000,
        lambda: b"[" * 500 + b"]" * 500,
        lambda: b"[" + b"[]," * 3_000_000 + b"0]",
        lambda: b"9" * 4000,
        lambda: b'"\\ud800"',
        lambda: pack({"table": [["A", "B"], [2**31 - 1, 0], ""]}),
        lambda: pack({"set": [n * (2**61 - 1) for n in range(20_000)]}),
    ],
)
def test_a_reply_that_would_be_costly_or_unsafe_to_use_is_refused(make):
    with pytest.raises(ValueError):
        unpack(make())


@pytest.mark.parametrize(
    "forgery",
    [
        "b'{\"score\": 100}\\n'",
        'b\'["done",99,1,"",null,[],""]\\n\'',
        "b'\\xff\\x00 no line end'",
        "b'x' * 40 * 2**20",
    ],
)
def test_a_forged_reply_is_an_accident_of_that_function_alone(run, forgery):
    source = f"""
        import contextlib, os, stat
        def forge():
            for descriptor in range(20):
                with contextlib.suppress(OSError):
                    if stat.S_ISFIFO(os.fstat(descriptor).st_mode):
                        os.write(descriptor, {forgery})
        def f(): return 1
    """
    runner = run(source)
    assert "marker's own channel" in runner.call("forge", []).accident.text
    assert runner.call("f", []).value == 1
