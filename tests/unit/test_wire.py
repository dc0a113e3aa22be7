import io
import json
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from otus.errors import InvalidInput, TooLarge
from otus.wire.batching import MAX_NATIVE_BYTES, pack
from otus.wire.framing import (
    HEADER_BYTES,
    MAX_FRAME_BYTES,
    FrameDecoder,
    encode_frame,
    frame,
    parse_json,
    read_body,
)

seeded = settings(derandomize=True, deadline=None, database=None)
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


@seeded
@given(st.lists(json_values, max_size=4), st.integers(1, 40))
def test_messages_survive_any_cutting_of_the_stream(messages, step):
    stream, decoder = b"".join(map(encode_frame, messages)), FrameDecoder()
    pieces = [stream[at : at + step] for at in range(0, len(stream), step)]
    assert [message for piece in pieces for message in decoder.feed(piece)] == messages


@seeded
@given(st.lists(st.text('ab"\\é😀', max_size=90), max_size=8), st.integers(70, 300))
def test_packed_frames_fit_the_limit_and_unpack_in_order(texts, limit):
    messages = [{"method": "m", "params": text} for text in texts]
    frames = list(pack(map(json.dumps, messages), limit))
    assert all(len(each) - HEADER_BYTES <= limit for each in frames)
    unpacked, parts = [], ""
    for batch in FrameDecoder().feed(b"".join(frames)):
        for message in batch:
            if message["method"] != "Otus.part":
                unpacked.append(message)
                continue
            parts += message["params"]["text"]
            if message["params"]["last"]:
                unpacked.append(json.loads(parts))
                parts = ""
    assert unpacked == messages


def test_a_message_that_just_fits_is_not_split():
    fitting = json.dumps("x" * (MAX_NATIVE_BYTES - 4))
    assert [len(each) for each in pack([fitting])] == [HEADER_BYTES + MAX_NATIVE_BYTES]
    assert len(list(pack([fitting + " "]))) > 1


@seeded
@given(st.lists(st.sampled_from(["\ud83d", "\ude00", "\\", "u", "d83d", "😀", "a"])).map("".join))
def test_half_a_surrogate_pair_is_replaced_and_nothing_else(text):
    expected = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    assert parse_json(json.dumps(text)) == expected


def test_an_oversized_frame_is_refused_from_its_header_alone():
    with pytest.raises(TooLarge):
        FrameDecoder().feed((MAX_FRAME_BYTES + 1).to_bytes(HEADER_BYTES, sys.byteorder))


@pytest.mark.parametrize("body", [b"", b"{", b"[" * 100_000, b"9" * 5000], ids=len)
def test_a_frame_that_is_not_json_is_invalid_input(body):
    with pytest.raises(InvalidInput):
        FrameDecoder().feed(frame(body))


def test_reading_takes_one_frame_and_notices_an_early_end():
    stream = io.BytesIO(frame(b"[1]") + frame(b"[2]")[:-1])
    assert read_body(lambda _: stream.read(1)) == b"[1]"
    with pytest.raises(EOFError):
        read_body(stream.read)
