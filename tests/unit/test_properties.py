"""Seeded property tests of the three parsers that outside input meets first."""

import json

from hypothesis import given
from hypothesis import strategies as st

from otus.wire.framing import frame
from tests import invariants
from tests.unit.test_wire import json_values, seeded


@seeded
@given(
    st.lists(st.binary(max_size=9) | json_values.map(lambda v: frame(json.dumps(v).encode()))),
    st.integers(1, 20),
)
def test_any_stream_is_decoded_or_refused(pieces, step):
    invariants.check_framing(b"".join(pieces), step)


@seeded
@given(st.dictionaries(st.sampled_from(["jsonrpc", "id", "method", "params"]), json_values))
def test_any_envelope_is_accepted_or_refused(members):
    invariants.check_request(json.dumps({"jsonrpc": "2.0", "method": "status"} | members).encode())


@seeded
@given(json_values)
def test_any_value_in_any_parameter_is_accepted_or_refused(value):
    for name, model in invariants.parameter_models().items():
        params = dict.fromkeys(model.model_fields, value)
        request = {"jsonrpc": "2.0", "id": 1, "method": name, "params": params}
        invariants.check_request(json.dumps(request).encode())


@seeded
@given(st.text(max_size=80))
def test_any_text_is_a_plan_or_a_refusal(goal):
    invariants.check_goal(goal)


@seeded
@given(
    st.sampled_from(invariants.GOAL_WORDS[:21]),
    st.lists(st.sampled_from(invariants.GOAL_WORDS), max_size=14),
)
def test_any_jumble_of_the_grammars_words_is_a_plan_or_a_refusal(opening, words):
    invariants.check_goal(" ".join([opening, *words]))


@seeded
@given(st.text(max_size=20), st.text(max_size=40) | json_values.map(json.dumps))
def test_any_request_of_a_page_is_judged(tail, body):
    invariants.check_outgoing(tail, body)


@seeded
@given(st.binary(min_size=6, max_size=90))
def test_any_inputs_give_a_draft(data):
    invariants.check_recording(data)
