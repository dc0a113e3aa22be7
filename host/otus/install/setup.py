"""Putting the extension, the launcher and the host manifest in place."""

from __future__ import annotations

import json
import shlex
import shutil
import sys
from pathlib import Path
from string import Template

from otus.home import bundled


def install(home: Path, user_data_dir: Path) -> Path:
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    shutil.copytree(bundled("extension"), home / "extension", dirs_exist_ok=True)
    templates = bundled("manifests")
    launcher = home / "otus-relay"
    script = Template((templates / "launcher.sh").read_text(encoding="utf-8"))
    text = script.substitute(home=shlex.quote(str(home)), python=shlex.quote(sys.executable))
    launcher.write_text(text, encoding="utf-8")
    launcher.chmod(0o700)
    manifest = json.loads((templates / "host.json").read_bytes()) | {"path": str(launcher)}
    folder = user_data_dir / "NativeMessagingHosts"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{manifest['name']}.json").write_text(json.dumps(manifest))
    return home / "extension"
