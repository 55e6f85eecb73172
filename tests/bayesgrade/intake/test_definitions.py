import ast
import inspect
import json.decoder
import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgrade.intake.definitions import find_definitions, masked
from bayesgrade.intake.magics import plain_python

PIECES = [
    *("def f(x):", "class C:", "from a import ", "f = g", "pass", "raise NotImplementedError"),
    *("\n", "\n    ", "\t", '"""', "'''", '"', "'", "\\", "#", "(", ")", ";", ",", "*", "é"),
    *("%", "%%time", "%time ", "%run a", "!", "?", "check(", "f'{", "}", ":"),
]
SOUP = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("def f(x): return x", {"f": "def"}),
        ("def f[T: (int, str) = int](x: T) -> T: ...", {"f": "stub"}),
        ("class f[T]:\n    def g[U](self): return 1", {"f": "class", "g": "method"}),
        ("lazy from a import f, h as g", {"f": "imported", "g": "imported"}),
        ("type f = g", {}),
        ("x = f'{d['(']}'\nf = g", {"x": "assigned", "f": "assigned"}),
        ("def f():\n    t'{\ng # }'\n}'\n    return 1", {"f": "def"}),
        ("def f(x): return x[1:]", {"f": "def"}),
        ("def f(x): return ':'", {"f": "def"}),
        ("def f(x):\n\tr'''a\n\ndef g(): 1'''\n\t...  # to do", {"f": "stub"}),
        ("def f(x):\n    raise NotImplementedError(\n'to do')", {"f": "stub"}),
        ("def f(x):\n    if x:\n        raise NotImplementedError", {"f": "def"}),
        ("@cache\ndef f(x):\n    def g(): return 1", {"f": "def"}),
        ("if True:\n    def f(): return 1\n    g = f", {"f": "def", "g": "assigned"}),
        ("class C:\n    f = g\n    def h(self): pass", {"C": "class", "h": "method"}),
        ("f, g = a.f, a.g", {"f": "assigned", "g": "assigned"}),
        ("f: Callable = lambda x=y: x", {"f": "assigned"}),
        ("f == g\nprint(f=g)\nh = [f]", {}),
        ("from a import b as f, \\\n  g; from c import*", dict.fromkeys("fg*", "imported")),
    ],
)
def test_each_way_of_binding_a_name_is_told_apart(text, kinds):
    assert {found.name: found.kind for found in find_definitions(text)} == kinds


@pytest.mark.parametrize("module", [ast, inspect, json.decoder, textwrap])
def test_it_agrees_with_python_on_real_modules(module):
    text = inspect.getsource(module)
    bodies = {
        node.name: node.end_lineno
        for node in ast.parse(text).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    }
    found = {
        each.name: text.count("\n", 0, each.end) + 1
        for each in find_definitions(text)
        if each.kind in ("def", "stub", "class") and text[each.start - 1] == "\n"
    }
    assert found == bodies


@given(SOUP)
def test_any_text_is_scanned_with_its_offsets_kept(text):
    assert len(masked(text)) == len(text)
    for found in find_definitions(text):
        assert found.name in text[found.start : found.end]


@given(SOUP)
def test_any_cell_keeps_its_line_numbers(text):
    python = plain_python(text)
    assert python.count("\n") == text.count("\n") or (not python and "%%" in text)


@pytest.mark.parametrize(
    "literal",
    [
        'f"{d["#"]}"',
        'rt"{"(".join(x)}\\{y}"',
        "f'{x:#>{n}} {{ {f'{y!r:{'<'}3}'}'",
        'f"{\n    x  # it\'s "{"\n% 2\n!r}"',
        'f"""{"""a"""}\n{ {1: 2}[1] }"""',
        "f'{x:{y}}}}\\'{(lambda: 1)()}'",
    ],
)
def test_a_string_with_fields_is_one_string(literal):
    cell = f"y = {literal} + g(\n)"
    ast.parse(cell)
    assert masked(cell).replace("~", "").lstrip("y =frt") == "+ g(\n)"
    assert plain_python(cell) == cell
