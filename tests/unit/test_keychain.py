"""Long secrets, in a keychain that has the limit of Windows's."""

import json
from pathlib import Path

import keyring
import pytest

from otus.store.keychain import NoKeychain, delete_secret, get_secret, set_secret


class SmallKeychain(dict):
    __module__ = "keyring.backends.Windows"
    room = 100  # writes, until it refuses

    def get_password(self, _, name):
        return self.get(name)

    def set_password(self, _, name, value):
        self.room -= 1
        if len(value.encode("utf-16-le")) > 2560 or self.room < 0:
            raise OSError("refused")
        self[name] = value

    def delete_password(self, _, name):
        del self[name]


@pytest.fixture
def entries(monkeypatch):
    entries = SmallKeychain()
    monkeypatch.setattr(keyring, "get_keyring", lambda: entries)
    return entries


def test_values_of_any_length_replace_each_other_and_leave_nothing(entries):
    numbers = "".join(map(str, range(2000)))
    for value in (numbers, "🦉" * 641, "otus-parts-1 00c0ffee 2", "short"):
        set_secret("key", value)
        assert get_secret("key") == value
    assert entries == {"key": "short"}
    set_secret("key", numbers)
    delete_secret("key")
    assert entries == {}


def test_a_write_that_fails_midway_leaves_the_old_value(entries):
    set_secret("key", "a" * 4000)
    entries.room = 3
    with pytest.raises(NoKeychain):
        set_secret("key", "b" * 4000)
    assert get_secret("key") == "a" * 4000


def test_the_first_format_is_still_read_and_never_in_part(entries):
    entries |= json.loads((Path(__file__).parents[1] / "formats/keychain-parts-1.json").read_text())
    assert get_secret("sample") == "The first part, and the second."
    entries.popitem()
    assert get_secret("sample") is None
