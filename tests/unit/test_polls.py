"""A poll is known by its beat, and a request that an input causes is never taken for one."""

from otus.page.polls import Polls

KEY = Polls.key_of("GET", "http://app.test/news?since=1", "")


def learned():
    polls = Polls()
    assert [polls.note_start(KEY, at) for at in (10, 11, 12)] == [None, None, 10]
    return polls


def test_numbers_in_a_query_or_a_body_do_not_part_a_series_but_those_in_a_path_do():
    assert Polls.key_of("GET", "http://app.test/news?since=2.5", "") == KEY
    assert Polls.key_of("POST", "/rpc", '{"id": 1}') == Polls.key_of("POST", "/rpc", '{"id": 22}')
    assert Polls.key_of("GET", "/order/1", "") != Polls.key_of("GET", "/order/2", "")


def test_a_request_between_two_beats_is_no_poll():
    polls = learned()
    polls.note_input()
    assert [polls.note_start(KEY, at) for at in (12.3, 13, 13.01, 14)] == [None, 10, None, 10]


def test_an_agent_that_pages_at_a_steady_pace_teaches_no_poll():
    polls = Polls()
    for at in range(10):
        polls.note_input()
        assert polls.note_start(KEY, at) is None


def test_a_poll_that_has_stopped_is_forgotten_unless_it_was_a_long_one():
    assert learned().note_start(KEY, 20) is None
    polls = learned()
    polls.note_end(KEY, 19.99)
    assert polls.note_start(KEY, 20) == 10
