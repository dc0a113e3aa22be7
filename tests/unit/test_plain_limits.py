"""Which inputs a goal's own limits hold back."""

import tomllib
from pathlib import Path

import pytest

from otus.planners import limits
from otus.planners.limits import read_limits
from otus.policy.commit_words import tables
from otus.policy.intent import ControlFacts, Deed, Intent
from otus.policy.risk import commits


def outcome(goal, button):
    control = ControlFacts(role="button", name=button)
    intent = Intent(Deed.ACTIVATE, "https://app.test", control)
    limit = read_limits(goal).broken_by(intent, bool(commits(control)))
    return limit and ("stops" if limit.stops else "denied")


@pytest.mark.parametrize(
    ("goal", "button", "expected"),
    [
        ("Because I want to review it stop before Submit", "Submit", "stops"),
        ('Find a room but stop before "Review booking"', "Review booking", "stops"),
        ("stop before placing the order", "Buy now", "stops"),
        ("I'll pay myself", "Place order", "stops"),
        ("Stop before Submit", "Next", None),
        ("stop at the review page", "Place order", "stops"),
        (f"do not submit {'the long form ' * 30}", "Submit", "denied"),
        ("Click Save, and stop before Submit", "Save", None),
        ("Click Submit, and stop before Submit", "Submit", "stops"),
        ("Find a good hotel, but don't book it", "Reserve", "denied"),
        ("Tidy up without deleting anything", "Move to Trash", "denied"),
        ("do not delete anything", "Save", None),
        ("do not archive or publish", "Archive", "denied"),
        ("do not change anything", "Save", "denied"),
        ("Click Don't save", "Don't save", None),
        ("Don't forget to click Save", "Save", None),
        ('Type "do not submit" into Note', "Submit", None),
        ("Set Gift to no and confirm", "Confirm", None),
        ("Set Comment to no thanks and click Send", "Send", None),
        # An English goal, on a page in another language.
        ("do not delete anything", "Löschen", "denied"),
        ("do not delete anything", "削除", "denied"),
        ("Stop before Submit", "Absenden", "stops"),
        ("do not approve it", "Genehmigen", "denied"),
        # A goal in another language.
        ("Fülle das Formular aus, aber nicht absenden", "Absenden", "denied"),
        ("Lösche nichts", "Delete", "denied"),
        ("Lösche nichts", "Weiter", None),
        ("Stoppe vor der Vorschau", "Vorschau", "stops"),
        ("Remplis le formulaire mais ne l'envoie pas", "Envoyer", "denied"),
        ("Arrête-toi avant de payer", "Payer", "stops"),
        ("Rellena el formulario pero no lo envíes", "Enviar", "denied"),
        ("Ничего не удаляй", "Удалить", "denied"),
        ("Formu doldur, gönderme", "Gönder", "denied"),
        ("Nemazat, neodstranit", "Odstranit", "denied"),
        ("フォームに入力して、送信しないでください", "送信", "denied"),
        ("填写表格，在提交之前停止", "提交", "stops"),
        ("삭제하지 마세요", "삭제", "denied"),
        ("لا تحذف أي شيء", "حذف", "denied"),
    ],
)
def test_a_limit_holds(goal, button, expected):
    assert outcome(goal, button) == expected


def test_every_language_of_the_gate_has_its_limits():
    worded = tomllib.loads(Path(limits.__file__).with_suffix(".toml").read_text("utf-8"))
    for language in tables()["destroys"].keys() - {"en"}:
        verb = tables()["destroys"][language].split(",")[0]
        negation, stop, before = (
            worded[language][it].split(",")[0] for it in ("not", "stop", "before")
        )
        assert outcome(f"{negation} {verb}", "Delete") == "denied", language
        assert outcome(f"{stop} {before} {verb}", "Delete") == "stops", language
