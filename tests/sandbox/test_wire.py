"""Values cross without loss, and whatever a child sends is plain data, a handle, or refused."""

import contextlib
import datetime as dt
import re
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as strategies

from nncheck.values import plain
from nncheck.values.calls import CallResult
from nncheck.values.plain import NotPlain, Opaque, pack, unpack
from nnkit.model import limits
from nnkit.sandbox import wire
from nnkit.sandbox.exchange import Exchange

scalars = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False)
arrays = strategies.arrays(
    st.sampled_from([*"?bilDdf", "U3", "S2", "M8[s]", "m8[ns]"]),
    strategies.array_shapes(min_dims=0, min_side=0),
)
others = (
    st.text(st.characters())
    | st.binary()
    | st.fractions()
    | st.decimals(allow_nan=False)
    | st.complex_numbers(allow_nan=False)
    | st.dates()
    | st.datetimes()
    | st.timedeltas()
    | st.frozensets(st.integers())
)
values = st.recursive(
    scalars | others | arrays,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)
words = [
    *plain._RECIPES,
    *"array list dict set tuple object float64 numpy text <U9 |O Used Use".split(),
]
tags = st.sampled_from([each for each in words if each != "datascience.Table"])
small = st.none() | st.booleans() | st.integers(-(2**63), 2**63) | st.floats()
forgeries = st.recursive(
    small | tags | st.binary(max_size=16),
    lambda inner: (
        st.lists(inner, max_size=5) | st.tuples(tags, st.lists(inner, max_size=4)).map(list)
    ),
)


def take(buffer):
    return wire.take_reply(bytearray(buffer), Exchange(None, bool).decoder)


def crossed(value):
    return unpack(take(wire.frame(wire.Returned(CallResult(pack(value))))).result.value)


def framed(body):
    return wire.HEADER.pack(len(body)) + body


def assert_same(got, sent):
    assert type(got) is type(sent)
    if isinstance(sent, np.ndarray):
        np.testing.assert_array_equal(got, sent, strict=True)
    elif isinstance(sent, dict):
        assert_same(list(got.items()), list(sent.items()))
    elif isinstance(sent, (list, tuple)):
        for pair in zip(got, sent, strict=True):
            assert_same(*pair)
    else:
        assert got == sent


@given(values)
def test_values_cross_unchanged(value):
    assert_same(crossed(value), value)


@pytest.mark.parametrize(
    "value",
    [
        range(3, 30, 4),
        deque([1, 2], 5),
        Counter("banana"),
        OrderedDict(b=1, a=2),
        defaultdict(list, a=[1]),
        np.array([1, "a", None, [2]], object),
        np.str_("a"),
        [np.int64(5), np.arange(2)],
        np.dtype("int32"),
        re.compile("a+", re.I),
        dt.datetime(2026, 11, 1, 1, 30, fold=1, tzinfo=ZoneInfo("America/New_York")),
        [Fraction(1, 3), Decimal("0.10"), 25**25, int, slice(1, None)],
        [
            pd.NA,
            pd.NaT,
            pd.Timestamp("2026-01-01", tz="Asia/Tokyo"),
            pd.Period("2026-03"),
            pd.Interval(1, 2),
        ],
    ],
    ids=repr,
)
def test_other_kinds_of_value(value):
    assert (type(got := crossed(value)), repr(got)) == (type(value), repr(value))


FRAME = pd.DataFrame(
    {
        "text": ["a", None, "a"],
        "objects": pd.Series(["x", 1, (2, 3)], dtype=object),
        "whole": pd.array([1, None, 3], "Int8"),
        "kind": pd.Categorical(["lo", "hi", "lo"], ["lo", "hi"], ordered=True),
        "time": pd.date_range("2026-03-28", periods=3, tz="Europe/Berlin"),
        "month": pd.period_range("2026-01", periods=3, freq="M"),
        "bin": pd.cut([1, 5, 9], 2),
        "number": [0.5, np.nan, 2],
    }
)


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.iloc[:0],
        FRAME.set_index(["kind", "time"]),
        FRAME.set_index("month").T,
        FRAME[["number", "number"]].set_axis(pd.date_range("2026", periods=3, freq="ME")),
        FRAME.groupby("bin", observed=False).agg({"number": ["min", "max"]}),
    ],
)
def test_tables_cross_unchanged(frame):
    pd.testing.assert_frame_equal(crossed(frame), frame, check_index_type=True, check_exact=True)
    pd.testing.assert_series_equal(crossed(frame.iloc[:, 0]), frame.iloc[:, 0])


def test_a_generator_draws_on_from_where_it_was():
    rng = np.random.default_rng(1)
    rng.normal()
    assert crossed(rng).normal() == rng.normal()


@settings(max_examples=600)
@given(forgeries | st.tuples(st.just("array"), tags, forgeries, forgeries).map(list))
def test_forged_values_are_data_or_refused(data):
    with contextlib.suppress(NotPlain):
        value = unpack(data)
        assert not plain.kept_in(pack(value)) or isinstance(value, (pd.Index, pd.Series))


@settings(max_examples=400)
@given(st.binary(max_size=60) | forgeries.map(msgspec.msgpack.encode))
def test_forged_messages_are_messages_or_refused(body):
    with contextlib.suppress(wire.Garbled):
        assert isinstance(take(framed(body)), wire.Message)


@pytest.mark.parametrize(
    "thing",
    [
        wire.ext(wire.NAMED, (0, "os:system")),
        wire.ext(wire.YOURS, 0),
        wire.ext(wire.MINE, wire.Lent(1, 7)),
        wire.ext(wire.MINE, wire.Lent(1, wire.Kind(0, "m", "C", ["__array_interface__"], []))),
    ],
)
def test_a_child_cannot_point_at_what_it_was_not_lent(thing):
    with pytest.raises(wire.Garbled):
        take(wire.frame(wire.Returned(CallResult(["object", thing, "C", None]))))


@pytest.mark.parametrize(
    "buffer",
    [
        wire.HEADER.pack(limits.REPLY_BYTES + 1),
        framed(b"\x93\xa3Use\xa1f" + b"\x91" * 200_000 + b"\xc0"),
        framed(b"\x93\xa3Use\xa1f\xdd\x7f\xff\xff\xff"),
    ],
    ids=len,
)
def test_oversize_messages_are_refused(buffer):
    with pytest.raises(wire.Garbled):
        take(buffer)


@pytest.mark.parametrize(
    "data",
    [
        ["array", "float64", [10**9, 0], b""],
        ["builtins.range", [10**12]],
        ["builtins.bytearray", [10**10]],
        ["decimal.Decimal", ["1e999999999"]],
        ["fractions.Fraction", ["1e999999999", None]],
        ["numpy.ndarray", ["<U999999", ["tuple", [1000]], ["list", [""] * 1000]]],
    ],
)
def test_a_few_bytes_cannot_claim_to_be_huge(data):
    with pytest.raises(NotPlain):
        unpack(data)


def test_an_object_takes_no_part_in_its_comparison():
    class Agreeable:
        def __eq__(self, other):
            return True

    assert unpack(pack(Agreeable())) == Opaque("Agreeable")
    assert_same(unpack(pack(namedtuple("Pair", "a b")(1, 2))), (1, 2))


@pytest.mark.parametrize("size", [8, 17, 24])
def test_an_array_whose_bytes_do_not_fit_its_shape_is_refused(size):
    with pytest.raises(plain.NotPlain):
        plain.unpack(["array", "float64", [2], bytes(size)])
