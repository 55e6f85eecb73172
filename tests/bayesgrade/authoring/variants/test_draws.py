import pytest

from bayesgrade.authoring.compiling import compile_assignment
from bayesgrade.authoring.variants.draws import draw
from bayesgrade.errors import UserError

NETWORK = """Ill
probability: 0.1 # {{ ill }}

Test
parents: Ill
Ill Prob
1 0.8 # {{ hit }}
0 0.3 # {{ alarm }}
"""


def drawn(folder, count, ill=(0.1, 0.1), hit=(0.8, 0.8), alarm=(0.3, 0.3), seed=1):
    (folder / "test.txt").write_text(NETWORK)
    (folder / "assignment.toml").write_text(
        f"""format = 1
title = "T"
[parameters]
ill = {{ usual = 0.1, choices = {list(ill)} }}
hit = {{ usual = 0.8, choices = {list(hit)} }}
alarm = {{ usual = 0.3, choices = {list(alarm)} }}
[questions]
q = {{ kind = "number", marks = 1, network = "test.txt", ask = "P(Ill|Test)" }}
"""
    )
    draws = draw(compile_assignment(folder, seed), ["ill", "hit", "alarm"], "", count)
    return [{name: float(value) for name, value in each.source.values.items()} for each in draws]


@pytest.mark.parametrize(
    ("name", "sound", "unsound", "reason"),
    [
        ("hit", 0.9, 1.2, "it did not build"),
        ("hit", 0.9, 0.3, "Ill makes no difference to Test"),
        ("alarm", 0.2, 0, "1 would pass for q"),
        # With even base rates, ignoring them gives the right answer.
        ("ill", 0.2, 0.5, "the known mistake base-rate"),
        ("hit", 0.9, 0.8001, "its answers were those of the usual"),
    ],
)
def test_an_unsound_draw_is_rejected(tmp_path, name, sound, unsound, reason):
    assert [each[name] for each in drawn(tmp_path, 2, **{name: (unsound, sound)})] == [sound] * 2
    with pytest.raises(UserError, match=f"toml:3: .*{reason}"):
        drawn(tmp_path, 1, **{name: (unsound, unsound)})


@pytest.mark.parametrize("seed", range(5))
def test_variants_share_an_answer_only_when_the_range_runs_out(tmp_path, seed):
    hits = [each["hit"] for each in drawn(tmp_path, 5, hit=(0.9, 0.9001, 0.6), seed=seed)]
    assert {round(each, 2) for each in hits[:2]} == {0.6, 0.9}
    assert len(set(hits[:3])) == 3 and hits[3:] == hits[:2]


@pytest.mark.parametrize("seed", range(5))
def test_no_parameter_is_drawn_as_its_usual_value(tmp_path, seed):
    found = drawn(tmp_path, 3, ill=(0.1, 0.2), hit=(0.8, 0.9, 0.7), alarm=(0.3, 0.15), seed=seed)
    assert {(each["ill"], each["alarm"]) for each in found} == {(0.2, 0.15)}
    assert {each["hit"] for each in found} == {0.7, 0.9}


def test_more_variants_leave_the_earlier_ones_alone(tmp_path):
    ranges = {"hit": (0.6, 0.65, 0.85, 0.9), "alarm": (0.05, 0.15, 0.25)}
    assert drawn(tmp_path, 15, **ranges)[:3] == drawn(tmp_path, 3, **ranges)


def test_a_grids_variants_do_not_pass_for_each_other(tmp_path):
    (tmp_path / "assignment.toml").write_text(
        """format = 1
title = "T"
parameters.crater = { usual = 5, choices = [6, 6.000001, 7] }
[questions.b]
kind = "grid"
marks = 3
terrain = ["FR", "RC"]
rewards = { F = 0, R = 1, C = "{{ crater }}" }
success = 0.8
gamma = 0.9
epsilon = 0.0001
"""
    )
    for seed in range(4):
        found = draw(compile_assignment(tmp_path, seed), ["crater"], "", 2)
        assert sorted(round(each.source.values["crater"]) for each in found) == [6, 7]
