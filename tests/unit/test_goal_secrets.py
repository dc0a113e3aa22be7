"""Which words of a goal are secrets."""

import pytest

from otus.policy.goal_secrets import secrets_in

GIVING = """
log in as ada with password X
My password is X. Log in
user: ada\\npassword - X
Sign in with password X and find the best deal
The password for ada is X, pick the best plan
The password for user42 on shop.example is X
password for ada: X
The password, which Ann set last week, is X
X is the password for ada
Use X as the new password
Type X into the Password field and click "Save"
Type "X" into "Password", then type "Ada9" into Name
Set "New password" to "X"
Set the password of ada2 to X and the room to B12
Ada needs a new password. Make it X
I forgot to say: the password should be X.
password=X
pw X, then open order A-1042
Her passphrase was changed to X yesterday
sign in as ada / X and open the inbox
log in as ada@example.org with X
Log in with ada:X
my credentials are ada and X
Das Passwort für Ada ist X
Create user bo7 (password X) in team red-2
Enter 'X' in both password fields
"""


@pytest.mark.parametrize("value", ["tawny-7", "s3cret99", "Tr0ub4dor&3x", "p@ss.w0rd!"])
@pytest.mark.parametrize("goal", GIVING.strip().splitlines())
def test_a_password_is_found_however_the_sentence_runs(goal, value):
    assert secrets_in(goal.replace("\\n", "\n").replace("X", value)) == [value]


@pytest.mark.parametrize(
    ("goal", "secrets"),
    [
        ("log in as ada with password sunshine", ["sunshine"]),
        ("The password for ada is sunshine, pick a plan", ["sunshine"]),
        ("The password is correct horse battery, then log in", ["correct horse battery"]),
        ('Type "purple monkey 77" into Password', ["purple monkey 77"]),
        ("type letmein into the password box", ["letmein"]),
        ("change my password from old-1x to new-22y", ["new-22y", "old-1x"]),
        ("The verification code is 482 913", ["482 913"]),
        ("PIN 4821, then pay invoice 1007", ["4821"]),
        ("pay with card number 4242 4242 4242 4242 and CVV 123", ["4242 4242 4242 4242", "123"]),
        ("Set the API key to abc123def456", ["abc123def456"]),
    ],
)
def test_other_secrets_are_found(goal, secrets):
    assert secrets_in(goal) == secrets


@pytest.mark.parametrize(
    "goal",
    [
        "Reset the password for Ada",
        "Reset the password of user42 and open ticket T-100",
        "Send a password reset to ann@example.org",
        "Send the password to Ada",
        'Click "Forgot password" and type "ada2" into Name',
        'Click "Edit" in the password row',
        'Create a token named "ci-2024"',
        'Type "ci-2024" into Token name',
        'Delete the token "ci-bot"',
        'Pin "Welcome" and close issue 1234',
        "Set max tokens to 4096",
        "Tell me if the password is required",
        "The password is wrong, so sign out",
        "Open https://app.test/password/step2 and read it",
        "Sign in as ada and open INV-2024-17",
        "Find the issue with key PROJ-1234",
    ],
)
def test_ordinary_values_are_left_alone(goal):
    assert secrets_in(goal) == []
