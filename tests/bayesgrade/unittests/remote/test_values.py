import json
import random
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from bayesgrade.unittests.remote.values import Transfer
from bayeskit import MDP, Factor


class NoObjects:
    def stays(self, obj):
        return False


def crossed(value):
    sent = json.dumps(Transfer(NoObjects()).encode(value))
    return Transfer(NoObjects()).decode(json.loads(sent))


@pytest.mark.parametrize(
    "value",
    [
        [1, 1.0, True, None, "é", b"\0", 2j, -(10**400), float("inf"), ...],
        {(1, 2): {3}, frozenset([4]): range(5), "s": slice(1, None)},
        [Counter("aab"), OrderedDict(a=1), defaultdict(list, a=[1]), deque([1]), bytearray(b"a")],
        [Fraction(1, 3), Decimal("0.10"), namedtuple("Point", "x y")(1, 2), {1: 2}.items()],
        [np.eye(2, dtype=int).T, np.float32(0.5), np.bool_(True), np.array(["ab"]), np.array(1.5)],
        [np.array([None, (1, 2)], object), np.zeros((0, 2)), np.float64(2), np.str_("")],
        [Factor(["A"], [1, 2]), MDP({"s": 1.0}, {"s": {}})],
        [Factor(["A", "B"], np.eye(2)).to_frame(), pd.Series([1, 2], ["a", "b"], name="n")],
    ],
)
def test_a_value_keeps_its_type_and_contents(value):
    assert repr(crossed(value)) == repr(value)


@pytest.mark.parametrize("make", [random.Random, np.random.default_rng, np.random.RandomState])
def test_a_generator_goes_on_from_where_it_was(make):
    generator = make(3)
    generator.random()
    assert crossed(generator).random() == generator.random()


def test_shared_and_circular_parts_stay_so():
    array = np.ones(2)
    loop = [array, array]
    loop.append(loop)
    copy = crossed(loop)
    assert copy[0] is copy[1]
    assert copy[2] is copy


@pytest.mark.parametrize(
    "forged",
    [["named", "eval"], ["eval", "1"], ["ndarray", "|O", ["tuple", 1], ["bytes", "A" * 12]]],
)
def test_only_listed_types_can_be_built(forged):
    with pytest.raises((KeyError, ValueError)):
        Transfer(NoObjects()).decode(forged)
