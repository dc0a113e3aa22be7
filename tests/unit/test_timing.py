"""When a schedule is due, across the changes of the clocks."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from otus.errors import InvalidInput
from otus.recipes.timing import checked_cron, cron_for, in_words, next_time

BERLIN = ZoneInfo("Europe/Berlin")


def times(cron, after, count):
    moment, found = datetime.fromisoformat(after), []
    for _ in range(count):
        moment = next_time(cron, moment.astimezone(UTC), BERLIN)
        found.append(moment.isoformat(timespec="minutes"))
    return found


def test_a_time_that_the_clocks_skip_comes_once_they_have_jumped():
    assert times("30 2 * * *", "2027-03-27T12:00+01:00", 2) == [
        "2027-03-28T03:00+02:00",
        "2027-03-29T02:30+02:00",
    ]


@pytest.mark.parametrize("after", ["2027-10-31T02:30+02:00", "2027-10-31T02:10+01:00"])
def test_a_time_that_the_clocks_repeat_comes_once(after):
    assert times("30 2 * * *", after, 1) == ["2027-11-01T02:30+01:00"]


def test_weekdays_leave_out_the_weekend_and_keep_the_hour():
    assert times(cron_for("weekday", "8:30"), "2027-03-25T12:00+01:00", 2) == [
        "2027-03-26T08:30+01:00",
        "2027-03-29T08:30+02:00",
    ]


@pytest.mark.parametrize(
    ("every", "at", "words"),
    [("day", "9", "Every day at 09:00"), ("Tue", "5:15 pm", "Every Tuesday at 17:15")],
)
def test_a_time_is_read_as_people_write_it(every, at, words):
    assert in_words(cron_for(every, at)) == words


@pytest.mark.parametrize("cron", ["", "* * * *", "61 * * * *", "0 0 30 2 *", "* * * * * *"])
def test_a_cron_that_never_comes_is_refused(cron):
    with pytest.raises(InvalidInput, match="minute, hour, day"):
        checked_cron(cron)


@pytest.mark.parametrize(("every", "at"), [("day", "25:00"), ("T", "9"), ("someday", "9")])
def test_a_day_or_time_that_is_none_is_refused(every, at):
    with pytest.raises(InvalidInput, match="Write it like"):
        cron_for(every, at)
