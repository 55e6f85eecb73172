import json
from collections import defaultdict
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bayesgrade.sandbox.wire import pack, unpack
from bayesgrade.sandbox.worker.encoding import NotPlain, live, plain
from bayesgrade.values import Record, Table, decode, encode
from bayeskit import MDP, Factor, Network, Node

TABLE = Table(("A", "B"), (2, 3), (0.0, 1.0, 2.0, 3.0, 4.0, 5.0))
FACTOR = Factor(["A", "B"], np.arange(6).reshape(2, 3))

atoms = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=4)
keys = atoms | st.tuples(atoms, atoms) | st.frozensets(st.integers(), max_size=2)
values = st.recursive(
    keys | st.just(TABLE),
    lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(keys, inner),
    max_leaves=8,
)


@given(values)
def test_a_value_survives_the_trip_to_live_objects_and_back(value):
    assert decode(unpack(pack(plain(live(encode(value))))[:-1])[0]) == value


@pytest.mark.parametrize(
    ("obj", "value"),
    [
        (FACTOR, TABLE),
        (FACTOR.to_frame(), TABLE),
        (FACTOR.to_frame().set_index(["A", "B"])["Prob"], TABLE),
        (SimpleNamespace(variables=np.array(["A", "B"]), values=[[0, 1, 2], [3, 4, 5]]), TABLE),
        (SimpleNamespace(variables="AB", values=np.asfortranarray(FACTOR.values)), TABLE),
        (Factor([], 0.5), Table((), (), (0.5,))),
        (pd.Series({"a": 1.5}), {"a": 1.5}),
        (defaultdict(float, {(np.int64(1), 2): np.float32(0.5)}), {(1, 2): 0.5}),
        (np.array([[1, 2]]), [[1, 2]]),
        (np.longdouble(0.25), 0.25),
        (Fraction(1, 4), 0.25),
        ({"a": 1}.keys(), ["a"]),
        (MDP({1: 0.0}, {1: {}}), Record("MDP", {"rewards": {1: 0.0}, "transitions": {1: {}}})),
    ],
)
def test_what_students_return_is_understood(obj, value):
    assert decode(json.loads(json.dumps(plain(obj)))) == value


def test_a_numpy_truth_value_is_a_bool():
    assert plain(np.True_) is True


def test_records_and_frames_come_back_as_the_kits_own_types():
    network = Network({"A": Node("A", ("0", "1"), (), [0.5, 0.5])})
    assert live(plain(network)) == network
    assert live(encode(TABLE), frames=True).equals(FACTOR.to_frame())


def test_a_number_that_equals_everything_is_only_its_number():
    class Agreeable(float):
        def __eq__(self, other):
            return True

    assert type(plain(Agreeable(2))) is float


def _cyclic():
    items = []
    items.append(items)
    return items


def _nested(depth, width):
    items = []
    for _ in range(depth):
        items = [items] * width
    return items


@pytest.mark.parametrize(
    ("make", "said"),
    [
        (_cyclic, "a list that contains itself"),
        (lambda: _nested(100, 1), "nested more than"),
        (lambda: _nested(30, 2), "too large"),
        (lambda: np.broadcast_to(0.0, (10**6, 10**6)), "too large"),
        (lambda: SimpleNamespace(variables="A", values=np.broadcast_to(0, 10**12)), "too large"),
        (lambda: 10**400, "too large"),
        (lambda: "x" * 10**7, "too large"),
        (object, "an object, which is not a factor"),
        (lambda: iter([1]), "wrap it in list"),
        (lambda: Factor, "the class Factor itself"),
        (lambda: {FACTOR: 1}, "keyed by a Factor"),
        (lambda: SimpleNamespace(variables="AB", values=[1, 2]), "one axis per variable"),
        (lambda: SimpleNamespace(variables="AA", values=[[1]]), "lists a variable twice"),
        (lambda: SimpleNamespace(variables="A", values={0: 1}), "values are a dict"),
        (lambda: pd.DataFrame({"A": [0, 1]}), "needs one Prob column"),
    ],
)
def test_what_cannot_be_marked_is_named(make, said):
    with pytest.raises(NotPlain, match=said):
        plain(make())
