import io
import zipfile

import pytest

from bayesgrade.intake.limits import Unreadable
from bayesgrade.intake.word import word_text

OFFICE = "http://schemas.openxmlformats.org"
NAMES = (
    f'xmlns:w="{OFFICE}/wordprocessingml/2006/main" xmlns:m="{OFFICE}/officeDocument/2006/math" '
    f'xmlns:r="{OFFICE}/officeDocument/2006/relationships"'
)
LETTERS = (
    '<w:abstractNum w:abstractNumId="0"><w:lvl w:ilvl="0"><w:start w:val="1"/>'
    '<w:numFmt w:val="lowerLetter"/></w:lvl></w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
)


def relation(kind, target):
    return (
        f'<Relationships xmlns="{OFFICE}/package/2006/relationships"><Relationship Id="r1" '
        f'Type="{OFFICE}/officeDocument/2006/relationships/{kind}" Target="{target}"/>'
        "</Relationships>"
    )


def document(body):
    parts = {
        "_rels/.rels": relation("officeDocument", "word/document.xml"),
        "word/_rels/document.xml.rels": relation("numbering", "numbering.xml"),
        "word/numbering.xml": f"<w:numbering {NAMES}>{LETTERS}</w:numbering>",
        "word/document.xml": f"<w:document {NAMES}><w:body>{body}</w:body></w:document>",
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs):
    return f"<w:p>{''.join(runs)}</w:p>"


def maths(text):
    return f"<m:r><m:t>{text}</m:t></m:r>"


def row(*cells):
    return f"<w:tr>{''.join(f'<w:tc>{paragraph(run(cell))}</w:tc>' for cell in cells)}</w:tr>"


LISTED = '<w:pPr><w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr></w:pPr>'
FRACTION = f"<m:f><m:num>{maths(1)}</m:num><m:den>{maths(4)}</m:den></m:f>"
POWER = f"<m:sSup><m:e>{maths(10)}</m:e><m:sup>{maths(-3)}</m:sup></m:sSup>"
GIVEN = f"{maths('P')}<m:d><m:dPr/><m:e>{maths('A')}</m:e><m:e>{maths('B')}</m:e></m:d>"


@pytest.mark.parametrize(
    ("body", "lines"),
    [
        (paragraph(run("a: ", "<w:b/>"), run("x &lt;b&gt; &amp; é")), ["a: x <b> & é"]),
        (paragraph(LISTED, run("0.5")) + paragraph(LISTED, run("0.7")), ["a)\t0.5", "b)\t0.7"]),
        (f"<w:tbl>{row('A', 'P(B)')}{row('yes', '0.2')}</w:tbl>", ["A\tP(B)", "yes\t0.2"]),
        (
            paragraph(run("2 x 10"), run("-3", '<w:vertAlign w:val="superscript"/>')),
            ["2 x 10^(-3)"],
        ),
        (paragraph(run("0.3", "<w:strike/>"), run("0.4")), ["0.4"]),
        (paragraph(f"<m:oMath>{FRACTION}</m:oMath>"), ["1/4"]),
        (paragraph(f"<m:oMath>{POWER}</m:oMath>"), ["10^(-3)"]),
        (paragraph(f"<m:oMath>{GIVEN}</m:oMath>"), ["P(A|B)"]),
    ],
)
def test_a_document_reads_as_it_looks(body, lines):
    assert word_text(document(body)).splitlines() == lines


@pytest.mark.parametrize(
    "data",
    [b"", b"PK\3\4 cut short", document("<w:p>"), document(" " * 9_000_000)],
    ids=["empty", "cut short", "not XML", "huge"],
)
def test_a_damaged_or_huge_document_is_refused(data):
    with pytest.raises(Unreadable):
        word_text(data)


def test_answers_in_a_document_are_marked(grade):
    answers = document(paragraph(run("b: P(Steroids | Positive)")) + paragraph(run("c: 0.075")))
    assert grade("steroid", {"Homework 2.docx": answers}).score == 4
