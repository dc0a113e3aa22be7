"""Real applications for the race: Django's admin, Wagtail and JupyterLab, from PyPI."""

import os
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests.rig.django_admin import ACCOUNT, PASSWORD, DjangoAdmin, django_admin
from tests.rig.server import server

ENVIRONMENT = Path(__file__).parent / ".venv"
PACKAGES = ["wagtail==7.0.10", "jupyterlab==4.4.10"]
_WAGTAIL_SETTINGS = "WAGTAIL_ENABLE_UPDATE_CHECK = False\nWAGTAIL_GRAVATAR_PROVIDER_URL = None\n"
_WAGTAIL_SEED = f"""
from django.contrib.auth.models import User
from django.core.management import call_command
from home.models import HomePage
call_command("migrate", verbosity=0)
User.objects.create_superuser("{ACCOUNT}", "admin@example.org", "{PASSWORD}")
home = HomePage.objects.get()
for n in range(1, 31):
    home.add_child(instance=HomePage(title=f"Bulletin {{n:02}}"))
"""


@dataclass
class Applications:
    django: DjangoAdmin
    wagtail: DjangoAdmin
    lab_origin: str
    lab_files: Path

    @property
    def origins(self):
        return [self.django.origin, self.wagtail.origin, self.lab_origin]


@contextmanager
def applications(folder):
    if not (ENVIRONMENT / "bin/jupyter-lab").exists():
        subprocess.run([sys.executable, "-m", "venv", ENVIRONMENT], check=True)
        subprocess.run([ENVIRONMENT / "bin/pip", "install", "--quiet", *PACKAGES], check=True)
    with (
        django_admin(folder / "django") as django,
        _wagtail(folder / "wagtail") as wagtail,
        _jupyter_lab(folder / "lab") as lab_origin,
    ):
        yield Applications(django, wagtail, lab_origin, folder / "lab/files")


@contextmanager
def _wagtail(folder):
    folder.mkdir()
    start = [ENVIRONMENT / "bin/wagtail", "start", "news", folder]
    subprocess.run(start, check=True, stdout=subprocess.DEVNULL)
    (folder / "news/settings/local.py").write_text(_WAGTAIL_SETTINGS)
    manage = [ENVIRONMENT / "bin/python", folder / "manage.py"]
    subprocess.run([*manage, "shell", "--no-imports", "-c", _WAGTAIL_SEED], check=True)
    with server(lambda port: [*manage, "runserver", "--noreload", f"127.0.0.1:{port}"]) as port:
        yield DjangoAdmin(folder, f"http://news.test:{port}")


@contextmanager
def _jupyter_lab(folder):
    (files := folder / "files").mkdir(parents=True)
    for number in range(1, 13):
        (files / f"report-{number:02}.txt").write_text("Figures\n")
    command = [
        *(ENVIRONMENT / "bin/jupyter-lab", "--allow-root", "--no-browser", "--ip=127.0.0.1"),
        *("--ServerApp.local_hostnames=lab.test", f"--IdentityProvider.token={PASSWORD}"),
        # Nothing that would call out.
        *("--LabApp.news_url=None", "--LabApp.extension_manager=readonly"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    home = {**os.environ, "HOME": str(folder)}
    with server(lambda port: [*command, f"--port={port}"], cwd=files, env=home) as port:
        yield f"http://lab.test:{port}"
