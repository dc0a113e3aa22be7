import base64
import hashlib
import html
import json
import string
from unittest.mock import Mock
from urllib.parse import quote, quote_plus

import pytest
from hypothesis import given
from hypothesis import strategies as st

from otus.policy import redaction
from otus.policy.redaction import MASK, Redactor

TOKEN = "Vt3xQ9mLp2Rk7Zs4Nd8Wc1Hy"  # pragma: allowlist secret
tokens = st.text(string.ascii_letters + string.digits, min_size=24, max_size=80).map(
    lambda text: "k7Q2" + text
)
passwords = st.text(st.characters(categories="LNPS") | st.just(" "), min_size=6, max_size=30).map(
    lambda text: f"9{text}!"
)
fillers = st.text(max_size=30)


def knowing(*values, **how):
    redactor = Redactor()
    for value in values:
        redactor.learn(value, **how)
    return redactor


@given(tokens, fillers, fillers)
def test_a_token_is_hidden_wherever_it_stands(token, before, after):
    assert token[:12] not in knowing(token).text(before + token + after)


@given(passwords, fillers, fillers)
def test_a_password_is_hidden_in_each_encoding(password, before, after):
    redactor = knowing(password, sure=True)
    for spelling in (
        password,
        quote(password, safe=""),
        quote_plus(password),
        html.escape(password),
        json.dumps(password)[1:-1],
        base64.b64encode(password.encode()).decode(),
        base64.urlsafe_b64encode(password.encode()).decode(),
    ):
        assert spelling not in redactor.text(before + spelling + after)


@given(tokens, st.binary(max_size=9), st.binary(max_size=9))
def test_a_token_is_hidden_inside_longer_base64(token, before, after):
    encoded = base64.b64encode(before + token.encode() + after).decode()
    assert len(knowing(token).text(encoded).replace(MASK, "")) <= 30


@given(tokens, st.integers(12, 27))
def test_a_token_cut_at_either_end_is_hidden(token, kept):
    redactor = knowing(token)
    assert redactor.text(f"a {token[:kept]}…") == f"a {MASK}…"
    assert redactor.text(f"…{token[-kept:]} b") == f"…{MASK} b"


@given(st.text(st.characters()))
def test_any_text_comes_out_encodable_and_stays_put(text):
    redactor = knowing(TOKEN)
    once = redactor.text(text)
    once.encode()
    assert redactor.text(once) == once


@given(st.lists(st.from_regex(r"[A-Z]?[a-z]{1,15}|[0-9]{1,3}", fullmatch=True), max_size=20))
def test_ordinary_words_survive_even_when_cookies_hold_them(words):
    text = ", ".join(words)
    assert knowing(*words, name="session").text(text) == text


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("lang", "en"),
        ("tz", "America/Los_Angeles"),
        ("last_invoice", "INV-2024-000123"),
        ("seen", "2024-05-01T10:00:00.000Z"),
        ("session_user", "ada@example.com"),
        ("auth_redirect", "https://example.com/a1b2c3d4e5"),
        ("view", "compactTableWithSidebar"),
        ("author", "ada.byron"),
        ("session_start", "1714557600000"),
    ],
)
def test_an_ordinary_cookie_redacts_nothing(name, value):
    assert knowing(value, name=name).text(f"see {value} here") == f"see {value} here"


@pytest.mark.parametrize(
    ("name", "value", "secret"),
    [
        ("sid", "abc-12345", "abc-12345"),
        ("x", "3f2b8c1e-77aa-4d0e-9b1c-5e6f7a8b9c0d", "3f2b8c1e-77aa-4d0e-9b1c-5e6f7a8b9c0d"),
        ("x", quote(f"s:{TOKEN}/+"), f"s:{TOKEN}/+"),
        ("x", f'"{TOKEN}"', TOKEN),
        ("x", f"user=ada&token={TOKEN}", TOKEN),
        ("x", json.dumps({"state": json.dumps({"accessToken": "short-one-1"})}), "short-one-1"),
        ("auth", json.dumps({"value": "short-one-1"}), "short-one-1"),
        ("x", f"Bearer {TOKEN}", TOKEN),
    ],
)
def test_a_secret_is_found_inside_a_stored_value(name, value, secret):
    assert knowing(value, name=name).text(f"a {secret} b") == f"a {MASK} b"


def test_ids_in_a_stored_document_stay_readable():
    stored = json.dumps({"pages": [{"id": TOKEN, "title": "Notes"}]})
    assert knowing(stored, name="cache").text(f"/page/{TOKEN}") == f"/page/{TOKEN}"


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("card {} on file", "4242 4242 4242 4242"),
        ("{}", "378282246310005"),
        ("https://a.example/cb?state=1&access_token={}#x", "abc"),
        ("https://a.example/cb?code={}", TOKEN),
        ("https://ada:{}@a.example/", "letmein"),
        ("Authorization: Bearer {}", TOKEN),
        ('{{"refresh_token": "{}"}}', TOKEN),
        ("jwt {}", ".".join(["eyJ" + "hbGciOiJub25lIn0", "eyJzdWIiOiIxIn0", "c2ln"])),
        ("key {}", "ghp" + "_" + "a1" * 18),
        ("Your verification code is {}.", "482913"),
        ("{} is your Acme code", "482913"),
        ("The password for ada is {}, she says", "s3cret99"),
        ("Kennwort: {}", "Eule-77x"),
        ("clientSecret={}&page=2", "ab12cd34ef"),
        ("https://a.example/reset-password/{}", TOKEN),
        ("https://a.example/users/invitation/accept?t={}", TOKEN),
    ],
)
def test_a_known_shape_is_hidden_unlearned(template, secret):
    assert Redactor().text(template.format(secret)) == template.format(MASK)


@pytest.mark.parametrize(
    "text",
    [
        "Invoice 2024-000123, order 4242424242424242, total 1,234.50",
        "ref 4242424242424241 and 1714557600000 and 0.4242424242424242",
        "https://shop.example/?code=SPRING10&key=price&page=2",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",  # pragma: allowlist secret
        "Basic information, bearer instruments, postal code 94107, password: required",
        "https://a.example/task-management-for-small-teams-2024",
        f"https://a.example/ada/invite/commit/{TOKEN}",
        "Your password is too short. Password: 8+ characters. Key: PROJ-1234. Tokens: 4096",
        "Bestellnummer: 4242424242424242, Policy number 4242424242424242",
    ],
)
def test_ordinary_text_survives(text):
    assert Redactor().text(text) == text


def test_a_short_secret_is_hidden_only_where_it_stands_alone():
    assert knowing("4821", sure=True).text("pin 4821, item 948213") == f"pin {MASK}, item 948213"


def test_data_is_redacted_in_keys_values_and_numbers():
    redactor = knowing(TOKEN, "status", "482913", sure=True)
    data = {TOKEN: [TOKEN, 482913, 7, None, "\ud83d"], "status": True}
    assert redactor.data(data) == {MASK: [MASK, MASK, 7, None, "\ufffd"], "status": True}


def test_a_flood_of_tokens_does_not_push_out_a_password(monkeypatch):
    monkeypatch.setattr(redaction, "MAX_SECRETS", 20)
    redactor = knowing("horse staple", sure=True)
    for number in range(100):
        redactor.learn(f"{number}{TOKEN}")
    assert redactor.text(f"horse staple, 99{TOKEN}") == f"{MASK}, {MASK}"


def test_many_short_secrets_are_all_hidden():
    codes = [str(number) for number in range(100_000, 900_000, 1_000)]
    assert set(knowing(*codes, sure=True).text(" ".join(codes)).split()) == {MASK}


def test_tokens_that_start_and_end_alike_are_told_apart_without_trying_each(monkeypatch):
    redactor = Redactor()
    middles = [hashlib.sha256(bytes(n)).hexdigest()[:24] for n in range(3000)]
    tokens = [f"sess_live_europe_{middle}.signed_by_key_01" for middle in middles]
    for token in tokens:
        redactor.learn(token, name="session")
    tried = Mock(wraps=redaction._fragments)
    monkeypatch.setattr(redaction, "_fragments", tried)
    for token in (tokens[0], tokens[1500], tokens[-1]):
        assert redactor.text(f"a {token} b") == "a [redacted] b"
        assert redactor.text(f"a {token[:30]}… b") == "a [redacted]… b"
    assert tried.call_count < 300


@pytest.mark.parametrize("before", ["?d=code%20", '"code\\n'])
def test_a_short_secret_is_hidden_after_an_escape(before):
    redactor = Redactor()
    redactor.learn("730418", sure=True)
    assert redactor.text(f"{before}730418") == before + MASK


@pytest.mark.parametrize(
    ("name", "value", "is_hidden"),
    [
        ("workspace", "6e2b8c1e-7a4d-4e9b-b6c2-91d0e5a7f3bb", False),
        ("assessment", "1Z999AA10123456784", False),
        ("lastOrderId", TOKEN, False),
        ("t", TOKEN, True),
        ("key", "6e2b8c1e-7a4d-4e9b-b6c2-91d0e5a7f3bb", True),
        ("authState", "6e2b8c1e-7a4d-4e9b-b6c2-91d0e5a7f3bb", True),
    ],
)
def test_storage_holds_ids_as_well_as_tokens_and_a_cookie_is_always_secret(name, value, is_hidden):
    assert knowing(value, name=name, is_stored=True).text(value) == (MASK if is_hidden else value)
    assert knowing(value, name=name).text(value) == MASK


def test_a_number_with_a_harmless_label_is_still_hidden_once_a_card_field_has_held_it():
    number, redactor = "4242" * 4, Redactor()
    redactor.learn_number(number, "Order number")
    assert redactor.text(number) == number
    redactor.learn(number, sure=True)
    assert redactor.text(number) == MASK


def test_a_field_that_holds_the_word_password_does_not_hide_that_word():
    assert knowing("password", sure=True).text("Reset the password") == "Reset the password"
