import pytest

from otus.errors import InvalidInput
from otus.page.keys import parse_chord
from otus.page.values import holds_text


@pytest.mark.parametrize(
    ("held", "typed"),
    [
        ("(555) 010-0199", "5550100199"),
        ("(555) 010-0199", "555-010-0199"),
        ("+1 555 010 0199", "5550100199"),
        ("$1,250.00", "1250"),
        ("AB12 3CD", "ab123cd"),
        ("12/3_/____", "123"),
        ("(___) ___", ""),
    ],
)
def test_a_masks_formatting_is_no_mismatch(held, typed):
    assert holds_text(held, typed)


@pytest.mark.parametrize(
    ("held", "typed"),
    [
        ("ABC", "ABCDEF"),
        ("1250", "12.50"),
        ("12.50", "1250"),
        ("12,50 €", "1250"),
        ("12 Main Street", "12"),
        ("5", "-5"),
        ("7", "007"),
        ("abc", "a@b.c"),
        ("oldnew", "new"),
        ("Party", "Party 🎉"),
        ("x", ""),
    ],
)
def test_a_changed_meaning_is_a_mismatch(held, typed):
    assert not holds_text(held, typed)


@pytest.mark.parametrize(
    ("written", "chord"),
    [
        ("enter", "Enter"),
        ("Shift+tab", "Shift+Tab"),
        ("alt++", "Alt++"),
        ("space", "Space"),
        ("down", "ArrowDown"),
    ],
)
def test_chords_as_people_write_them(written, chord):
    assert str(parse_chord(written)) == chord


@pytest.mark.parametrize("written", ["", "hello", "Hyper+a", "Control+", "\x00"])
def test_what_is_no_chord_is_refused(written):
    with pytest.raises(InvalidInput):
        parse_chord(written)


@pytest.mark.parametrize(
    ("written", "commands"),
    [
        ("Meta+ArrowLeft", ["moveToLeftEndOfLine"]),
        ("Shift+Alt+ArrowRight", ["moveWordRightAndModifySelection"]),
        ("Alt+Backspace", ["deleteWordBackward"]),
        ("ArrowLeft", []),
    ],
)
def test_editing_chords_carry_their_commands_on_macos(monkeypatch, written, commands):
    monkeypatch.setattr("sys.platform", "darwin")
    events = parse_chord(written).events()
    assert [name for event in events for name in event.get("commands", ())] == commands
