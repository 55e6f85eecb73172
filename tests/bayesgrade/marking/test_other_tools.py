from support.students import scores

GENIE = """<smile version="1.0" id="test"><nodes>
<cpt id="N1"><state id="true"/><state id="false"/><probabilities>0.01 0.99</probabilities></cpt>
<cpt id="N2"><state id="true"/><state id="false"/><parents>N1</parents>
<probabilities>0.8 0.2 0.1 0.9</probabilities></cpt></nodes>
<extensions><genie><node id="N1"><name>Steroids</name></node>
<node id="N2"><name>Positive</name></node></genie></extensions></smile>
"""


def test_a_genie_file_is_marked_by_the_titles_that_genie_shows(grade, tmp_path):
    (tmp_path / "steroid.xdsl").write_text(GENIE)
    assert scores(grade("steroid", tmp_path))["a"] == 6
