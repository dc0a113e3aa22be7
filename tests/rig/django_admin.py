"""A real application: Django's admin, as its own project template sets it up."""

import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.rig.server import server

ACCOUNT, PASSWORD = "admin", "tawny-owl-7"  # pragma: allowlist secret
_SEED = f"""
from django.contrib.auth.models import User
from django.core.management import call_command
call_command("migrate", verbosity=0)
User.objects.create_superuser("{ACCOUNT}", "admin@example.org", "{PASSWORD}")
names = ["mary.ann", "ann", "anna", *(f"member{{n:02}}" for n in range(1, 41))]
User.objects.bulk_create(User(username=it, email=f"{{it}}@example.org") for it in names)
"""


@dataclass
class DjangoAdmin:
    folder: Path
    origin: str

    def column(self, query):
        """What its database holds, whatever its pages say."""
        with closing(sqlite3.connect(self.folder / "db.sqlite3")) as database:
            return [row[0] for row in database.execute(query)]


@contextmanager
def django_admin(folder):
    folder.mkdir()
    subprocess.run([sys.executable, "-m", "django", "startproject", "office", folder], check=True)
    with (folder / "office/settings.py").open("a") as settings:
        settings.write('ALLOWED_HOSTS = [".test"]\n')
    manage = [sys.executable, folder / "manage.py"]
    subprocess.run([*manage, "shell", "--no-imports", "-c", _SEED], check=True)
    with server(lambda port: [*manage, "runserver", "--noreload", f"127.0.0.1:{port}"]) as port:
        yield DjangoAdmin(folder, f"http://office.test:{port}")
