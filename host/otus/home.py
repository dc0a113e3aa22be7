"""Where Otus keeps its state, and where its bundled files are."""

from __future__ import annotations

import os
from pathlib import Path


def home() -> Path:
    """The one folder that holds all state: `OTUS_HOME`, or the user's data folder."""
    if chosen := os.environ.get("OTUS_HOME"):
        return Path(chosen).expanduser().absolute()
    import platformdirs  # late: the relay and quick verbs are started with OTUS_HOME set

    return platformdirs.user_data_path("otus", appauthor=False)


def bundled(name: str) -> Path:
    """The `extension` or `manifests` folder: inside the wheel, or beside `host/` in a checkout."""
    package = Path(__file__).parent
    packed = package / "bundled" / name
    return packed if packed.is_dir() else package.parent.parent / name
