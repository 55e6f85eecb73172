import re
from itertools import combinations
from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from bayesgrade.reports.outline import Outline, Section
from bayesgrade.reports.page import page
from bayesgrade.reports.picture import picture
from bayesgrade.result import Graph, Note


@st.composite
def graphs(draw, cycles):
    names = draw(st.lists(st.text("ab雨", min_size=1, max_size=12), min_size=1, max_size=8))
    pairs = list(combinations(draw(st.permutations(range(len(names)))), 2))
    pairs += [pair[::-1] for pair in pairs] if cycles else []
    return Graph(tuple(names), tuple(pair for pair in pairs if draw(st.booleans())))


@given(graphs(cycles=True))
def test_every_box_is_inside_the_picture_and_clear_of_the_others(graph):
    drawn = picture(graph)
    assert len(drawn.arrows) == len(graph.arcs)
    for box in drawn.boxes:
        assert box.width / 2 <= box.x <= drawn.width - box.width / 2
        assert box.height / 2 <= box.y <= drawn.height - box.height / 2
    for one, other in combinations(drawn.boxes, 2):
        assert one.y != other.y or abs(one.x - other.x) >= (one.width + other.width) / 2


@given(graphs(cycles=False))
def test_a_parent_is_above_its_child(graph):
    boxes = picture(graph).boxes
    assert all(boxes[source].y < boxes[target].y for source, target in graph.arcs)


def test_a_name_stays_text_in_the_page():
    names = ("</text><script>x()</script>", 'A & "B"')
    section = Section("q", "", "", "neutral", (Note("Read.", graph=Graph(names, ((0, 1),))),))
    html = page(Outline("Title", "", (), (section,), ()))
    svg = ElementTree.fromstring(re.search(r"<svg.*</svg>", html, re.DOTALL)[0])
    assert tuple(each.text for each in svg.iter("text")) == names
