from datetime import date, time

import pytest

from otus.errors import Ambiguous
from otus.text.dates import form_of, read_date, read_month, read_time, split_time
from otus.text.names import has_whole_name, has_words, pick_name, same_name, without_accents
from otus.text.numbers import read_number, written_number
from otus.text.yes_no import read_answer, read_yes_no


@pytest.mark.parametrize(
    "text",
    ["4 March 2031", "Tue, Mar 4th, 2031", "4.3.2031", "mar. 4 mars 2031", "4 марта 2031 г."],
)
def test_dates_in_words_and_with_dots(text):
    assert read_date(text) == date(2031, 3, 4)


@pytest.mark.parametrize("text", ["before 4 March 2031", "29 Feb 2031", "March 2031", "today"])
def test_what_is_no_full_date(text):
    assert read_date(text) is None


def test_a_doubtful_date_needs_its_order():
    with pytest.raises(Ambiguous, match="2031-03-04 or 2031-04-03"):
        read_date("3/4/2031")
    assert read_date("3/4/2031", "mdy") == date(2031, 3, 4)
    assert (form_of("3/4/2031"), form_of("14/4/2031")) == (None, "%d/%m/%Y")
    assert read_date("Tomorrow", today=date(2031, 2, 28)) == read_month("März 2031")


def test_times():
    texts = ("7pm", "12:05 a.m.", "noon", "7", "25:00", "14pm")
    assert [*map(read_time, texts)] == [time(19), time(0, 5), time(12), None, None, None]
    assert split_time("3 March 2031 at 7 PM") == ("3 march 2031", time(19))


@pytest.mark.parametrize("text", ["1234567890123456", "-" + "1234567890" * 4 + ".10", "0.125"])
def test_a_number_keeps_every_digit(text):
    assert written_number(read_number(text)) == text


def test_a_doubtful_number_needs_its_mark():
    with pytest.raises(Ambiguous, match="1250 or 1,2500"):
        read_number("1,250")
    assert read_number("1,250", ".") == read_number("1 250 €", units=True) == 1250
    assert read_number("1 250 €") is None


def test_yes_and_no():
    assert [*map(read_yes_no, (" YES", "off", "x", "no thanks"))] == [True, False, None, None]
    assert [*map(read_answer, ("Y\n", "no", "1"))] == [True, False, None]


@pytest.mark.parametrize("pair", ["かき かぎ", "कम काम", "ข้าว ขาว", "Post Posts"])
def test_marks_and_endings_tell_names_apart(pair):
    one, other = map(without_accents, pair.split())
    assert not same_name(one, other)
    assert not has_words(other, one)


def test_a_name_is_not_a_piece_of_a_longer_one():
    assert has_words("mary.ann@example.org", "ann@example.org")
    for text, name in (("mary.ann@example.org", "ann@example.org"), ("1,042", "1"), ("a.md", "a")):
        assert not has_whole_name(text, name)
    assert has_whole_name("Write to <Ann@example.org>.", "ann@example.org")


def test_the_very_same_name_is_picked_first():
    assert pick_name("o’brien ", ["O'Brien", "O'Briens"]) == "O'Brien"
    assert pick_name("mW", ["MW", "mW"]) == "mW"
    with pytest.raises(Ambiguous):
        pick_name("mw", ["MW", "mW"])
