"""Files that Otus makes go where the person looks for them, unless all state is moved."""

from otus.home import downloads_folder, home


def test_the_downloads_folder(monkeypatch, tmp_path):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.delenv("OTUS_HOME", raising=False)
    assert downloads_folder() == home() / "downloads"
    (tmp_path / "Downloads").mkdir()
    assert downloads_folder() == tmp_path / "Downloads"
    monkeypatch.setenv("OTUS_HOME", str(tmp_path / "moved"))
    assert downloads_folder() == tmp_path / "moved" / "downloads"
