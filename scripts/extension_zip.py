"""Build the extension's zip for the Chrome Web Store and Edge Add-ons.

Usage: python scripts/extension_zip.py [FOLDER]    (the default is dist)
"""

import json
import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from otus.home import bundled
from otus.install.extension import files_of


def build(folder: Path) -> Path:
    files = files_of(bundled("extension"))
    manifest = json.loads(files[Path("manifest.json")])
    del manifest["key"]  # a store assigns the id itself, and refuses a manifest that fixes one
    files[Path("manifest.json")] = json.dumps(manifest, indent=2).encode()
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"otus-extension-{manifest['version']}.zip"
    with ZipFile(path, "w") as archive:
        for name, content in files.items():
            entry = ZipInfo(name.as_posix())  # with no date, so the same files give the same zip
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, ZIP_DEFLATED)
    return path


if __name__ == "__main__":
    print(build(Path(sys.argv[1] if sys.argv[1:] else "dist")))
