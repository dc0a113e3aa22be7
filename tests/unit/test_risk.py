import pytest

from otus.policy.risk import commits
from tests.unit.controls import control, load, mistakes


def test_every_tuning_control_is_judged_as_labelled():
    assert mistakes(load("tuning")) == ([], [])


def test_the_held_out_error_rates_are_no_worse_than_the_manual_says():
    missed, gated = map(len, mistakes(load("held_out")))
    assert missed <= 31
    assert gated <= 3


@pytest.mark.parametrize(
    ("name", "facts"),
    [
        ("De\u200ble\u00adte", ""),
        ("ＤＥＬＥＴＥ", ""),
        ("Open", "text=Delete account"),
        ("Delete all", "search=search"),
        ("Delete", "popup"),
        ("Delete saved search", ""),
        ("查看后删除", ""),
        ("🗑️", ""),
        ("Send", "href=https://a.example/x"),
    ],
)
def test_a_commit_is_seen_through_its_disguise(name, facts):
    assert commits(control("button", name, facts))
