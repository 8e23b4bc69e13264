"""Whatever a child sends is plain data or is refused."""

import contextlib

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as strategies

from nncheck.values.calls import CallResult
from nncheck.values.plain import NotPlain, Opaque, pack, unpack
from nnkit.model import limits
from nnkit.sandbox import wire

scalars = (
    st.none() | st.booleans() | st.integers(-(2**63) + 1, 2**63 - 1) | st.floats(allow_nan=False)
)
arrays = strategies.arrays(
    st.sampled_from("?bidf"), strategies.array_shapes(min_dims=0, min_side=0)
)
values = st.recursive(
    scalars | st.text() | arrays,
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)
tags = st.sampled_from(
    ["array", "list", "dict", "set", "opaque", "float64", "object", "Returned", "Found", "Call"]
)
forgeries = st.recursive(
    scalars | tags | st.binary(max_size=16), lambda inner: st.lists(inner, max_size=5)
)


def framed(body):
    return bytearray(wire.HEADER.pack(len(body)) + body)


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
    reply = wire.take_reply(bytearray(wire.frame(wire.Returned(CallResult(pack(value))))))
    assert_same(unpack(reply.result.value), value)


@settings(max_examples=400)
@given(forgeries | st.tuples(st.just("array"), tags, forgeries, forgeries))
def test_forged_values_are_data_or_refused(data):
    with contextlib.suppress(NotPlain):
        value = unpack(data)
        assert not isinstance(value, np.ndarray) or value.dtype.kind in "biufc"
        assert not callable(value)


@settings(max_examples=400)
@given(st.binary(max_size=60) | forgeries.map(msgspec.msgpack.encode))
def test_forged_messages_are_messages_or_refused(body):
    with contextlib.suppress(wire.Garbled):
        assert isinstance(wire.take_reply(framed(body)), wire.Message)


@pytest.mark.parametrize(
    "buffer",
    [
        bytearray(wire.HEADER.pack(limits.REPLY_BYTES + 1)),
        framed(b"\x93\xa4Call\xa1f" + b"\x91" * 200_000 + b"\xc0"),
        framed(b"\x93\xa4Call\xa1f\xdd\x7f\xff\xff\xff"),
    ],
)
def test_oversize_messages_are_refused(buffer):
    with pytest.raises(wire.Garbled):
        wire.take_reply(buffer)


def test_an_empty_array_cannot_claim_a_huge_shape():
    with pytest.raises(NotPlain):
        unpack(["array", "float64", [10**9, 0], b""])


def test_an_object_takes_no_part_in_its_comparison():
    class Agreeable:
        def __eq__(self, other):
            return True

    assert unpack(pack(Agreeable())) == Opaque("Agreeable")
