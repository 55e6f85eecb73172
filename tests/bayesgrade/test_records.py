import json
from dataclasses import dataclass
from math import inf, isnan, nan

import pytest

from bayesgrade import records
from bayesgrade.result import Excerpt, Grid, Note, Practice, QuestionResult, Result, Show, Verdict
from bayesgrade.values import Json, Table, Value, encode

TABLE = Table(("A",), (2,), (0.25, inf))


@dataclass(frozen=True)
class Numbers:
    count: int
    shares: dict[str, float]


@dataclass(frozen=True)
class Tables:
    tables: tuple[Table, ...]
    value: Value


@dataclass(frozen=True)
class Encoded:
    data: Json


def stored(record):
    return records.load(type(record), json.loads(json.dumps(records.dump(record))))


def test_numbers_and_their_order_are_kept():
    loaded = stored(Numbers(2**200 + 1, {"z": 3, "a": -inf, "m": nan}))
    assert (loaded.count, list(loaded.shares)) == (2**200 + 1, ["z", "a", "m"])
    assert (loaded.shares["z"], loaded.shares["a"]) == (3, -inf)
    assert isnan(loaded.shares["m"])


def test_tables_and_values_are_stored_in_the_value_encoding():
    record = Tables((TABLE,), {(1, 2): [TABLE, frozenset("a")]})
    assert records.dump(record) == {"tables": [encode(TABLE)], "value": encode(record.value)}
    assert stored(record) == record


def test_a_json_field_stays_encoded():
    assert stored(Encoded(encode(TABLE))).data == encode(TABLE)


def test_a_record_that_could_not_be_read_back_is_refused():
    @dataclass(frozen=True)
    class Nested:
        values: tuple[Value, ...]

    @dataclass(frozen=True)
    class Mixed:
        table: Table
        data: Json

    for record in Nested(((1, 2),)), Mixed(TABLE, encode(TABLE)):
        with pytest.raises(TypeError):
            stored(record)


@pytest.mark.parametrize("data", [None, {"count": 1}, {"count": "1", "shares": {}}])
def test_data_of_the_wrong_type_is_refused(data):
    with pytest.raises(ValueError):
        records.load(Numbers, data)


def test_a_result_keeps_both_kinds_of_exhibit():
    note = Note("text", exhibits=(Grid(("a",), (("b",),), ((0, 0),)), Excerpt(("line",))))
    question = QuestionResult("q", "", 2, Show(), Practice("read"), Verdict(1, (note,)))
    result = Result("Quiz", (question,))
    assert records.load_tagged(Result, records.dump_tagged(result)) == result


@pytest.mark.parametrize(
    "data",
    [None, {}, {"Result": {}}, {"Result": []}, {"dataclass": {}}, {"Note": {"text": ""}}],
)
def test_a_damaged_result_is_refused(data):
    with pytest.raises(ValueError):
        records.load_tagged(Result, data)
