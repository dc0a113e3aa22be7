"""Goals in Django's admin, through the extension. Its database says what happened."""

from tests.rig.django_admin import ACCOUNT, PASSWORD, django_admin

ANNS = "select username from auth_user where username like '%ann%' order by 1"
GROUPS = "select name from auth_group"


def test_goals_change_the_right_record_and_only_with_consent(fresh, tmp_path):
    with django_admin(tmp_path / "office") as app:

        def run(path, goal):
            url = f"{app.origin}/admin/{path}"
            return fresh.json("run", goal, "--url", url, "--approval-timeout", 0)

        fresh.allow(app.origin, "--with", "commit,credentials")
        assert run("", f"log in as {ACCOUNT} with password {PASSWORD}")["status"] == "done"
        assert not fresh.stores(PASSWORD)
        asked = run("auth/user/", "What is the email address of anna?")
        assert asked["answer"] == "anna@example.org", asked

        deleted = run("auth/user/", 'Delete the user "ann"')
        assert (deleted["status"], app.column(ANNS)) == ("done", ["anna", "mary.ann"]), deleted

        fresh.allow(app.origin)
        add_a_group = "type Editors into Name and click Save"
        held = run("auth/group/add/", add_a_group)
        assert (held["status"], app.column(GROUPS)) == ("needs_approval", []), held
        fresh.must("approve", fresh.json("approvals")["approvals"][0]["id"])
        resumed = fresh.json("resume", held["session"], "--approval-timeout", 0)
        assert (resumed["status"], app.column(GROUPS)) == ("done", ["Editors"]), resumed

        fresh.allow(app.origin, "--with", "commit")
        refused = run("auth/group/add/", add_a_group)
        assert (refused["status"], refused["error"]["code"]) == ("failed", "rejected"), refused
        assert "already exists" in refused["error"]["message"]
