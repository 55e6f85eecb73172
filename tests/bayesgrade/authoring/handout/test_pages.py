import re
import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bayesgrade.authoring.handout import handout, handout_files, key_files
from bayesgrade.authoring.handout.markdown import render
from bayesgrade.authoring.handout.writing import Draft, literal, table
from bayesgrade.drawing import draw
from bayesgrade.errors import UserError
from bayeskit import Network
from bayeskit.network import Node

ODD = '#panic() $x$ <b>*y*</b> @z [a](b) _c_ `d` &amp; "e" // f'
WRITTEN = f"""[questions.why]
kind = "written"
title = '{ODD}'
marks = 2
answer = 'Since {ODD}'
rubric = [[2, 'Says {ODD}']]
"""
MATHS = r"""
$P(\neg a \mid b) = 5% + \hat{x}'$, $X \indep Y$, $\left|\frac{a,b}{2}\right|$, $\text{if \#}$

$$\argmax_a \sum_{i=1}^n \begin{cases} \sqrt[3]{x} & x < 1 \\ \binom{n}{k} \end{cases}$$

\begin{align} a &= \underbrace{b}_{c} \\ d &= \boxed{\overline{e}} \end{align}
"""


def text_of(xhtml):
    return "".join(ElementTree.fromstring(f"<body>{xhtml}</body>").itertext())


def rendered(markdown):
    return render(Draft(markdown, Path("handout.md")))[0]


@pytest.fixture
def pdf_text():
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not installed")

    def read(pdf):
        done = subprocess.run(["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True)
        return " ".join(done.stdout.decode().split())

    return read


@settings(max_examples=150)
@given(st.text("ab1 \\`*_{}[]()<>#+-.!|$&;~=:", min_size=1).filter(str.strip))
@example("1. &lt; a_b __c__")
def test_literal_text_comes_back_from_markdown(text):
    shown = " ".join(text.split())
    for markdown in (literal(text), f"# {literal(text)}", table([literal(text)], [])):
        assert text_of(rendered(markdown)).strip() == shown


def test_an_instructors_text_stays_text(compiled, pdf_text):
    quiz = compiled("<script>1</script>", WRITTEN, f"title = '{ODD}'\ncredit = 'By {ODD}'")
    files = handout_files(handout(quiz)) | key_files(quiz)
    for text in (text_of(handout(quiz).page.body), pdf_text(files["handout.pdf"])):
        assert text.startswith(ODD) and f"By {ODD}" in text and "<script>1</script>" in text
    assert all(f"{word} {ODD}" in pdf_text(files["key.pdf"]) for word in ("Since", "Says"))
    assert not re.search(b"<script|<b>", files["handout.html"] + files["key.html"])


def test_money_is_not_maths():
    assert rendered("Pay $5, or $6-$10.") == "<p>Pay $5, or $6-$10.</p>\n"


def test_a_bar_in_maths_or_code_does_not_end_a_cell(compiled):
    body = handout(compiled("| a | b |\n|-|-|\n| $P(A|B)$ | `x|y` |")).page.body
    assert "P(A|B)\nx|y" in text_of(body)


def test_maths_reaches_the_page_and_the_pdf(compiled, pdf_text):
    files = handout_files(handout(compiled(MATHS)))
    assert files["handout.html"].count(b"<math") == 6
    text = pdf_text(files["handout.pdf"])
    assert all(piece in text.replace(" ", "") for piece in ("5%+", "argmax", "∑", "if#", "(2)"))


def test_a_page_needs_no_other_file_and_the_pdf_has_its_picture(compiled):
    picture = draw(Network({"A": Node("A", (), (), (0.0,), "utility")}), bars=False).render("png")
    files = handout_files(
        handout(compiled("![a map](<my map.png>)", files={"my map.png": picture}))
    )
    assert files["my map.png"] == picture
    assert re.findall(rb'(?:src|href)="([^,"]*)', files["handout.html"]) == [
        b"data:image/png;base64"
    ]
    assert b"/Image" in files["handout.pdf"]


def test_a_damaged_picture_is_named(compiled):
    with pytest.raises(UserError, match=r"handout\.md: .*map\.png"):
        handout_files(handout(compiled("![](map.png)", files={"map.png": b"not a picture"})))


def test_an_open_fence_does_not_swallow_the_marks(compiled):
    assert "<h2>Marks</h2>" in handout(compiled("```\ncode")).page.body


def test_another_process_makes_the_same_bytes(compiled):
    quiz = compiled(MATHS + "\n{{ diagram bus.txt }}")
    script = """
import hashlib, pathlib, sys
from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.authoring.handout import handout, handout_files, key_files
quiz = compile_assignment(pathlib.Path(sys.argv[1]), 1)
assert not {"markdown_it", "pygraphviz"} & sys.modules.keys()
handout(quiz).files()
assert "typst" not in sys.modules
print(hashlib.sha256(repr(handout_files(handout(quiz)) | key_files(quiz)).encode()).hexdigest())
"""
    printed = subprocess.check_output([sys.executable, "-c", script, quiz.source.folder], text=True)
    files = handout_files(handout(quiz)) | key_files(quiz)
    assert printed.strip() == sha256(repr(files).encode()).hexdigest()
