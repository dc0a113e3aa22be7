"""The race in real applications. Each contender acts only on controls that it has been shown."""

import asyncio
import itertools
import statistics
import time

from tests.benchmarks.contenders import Otus
from tests.benchmarks.figures import print_table
from tests.benchmarks.race import REST_SECONDS
from tests.rig.django_admin import ACCOUNT, PASSWORD

REAL_JOBS = ["real-read", "real-task"]
_NUMBERS = itertools.count(1)


async def sign_in(tool, apps):
    for origin, button in ((apps.django.origin, "Log in"), (apps.wagtail.origin, "Sign in")):
        await tool.open(f"{origin}/admin/")
        await tool.fill("Username", ACCOUNT)
        await tool.fill("Password", PASSWORD)
        await tool.press("button", button)
        await tool.see("Recent actions" if button == "Log in" else "Dashboard")
    await tool.open(f"{apps.lab_origin}/login")
    await tool.fill("Password or token", PASSWORD)
    await tool.press("button", "Log in")
    await tool.see("report-01.txt")


def readings(apps):
    def reading(url, content):
        return lambda tool: tool.open_and_read(url, content)

    return {
        "Django, 44 users": reading(f"{apps.django.origin}/admin/auth/user/", "member01"),
        "Django, a user's form": reading(f"{apps.django.origin}/admin/auth/user/2/change/", "Save"),
        "Wagtail, 30 pages": reading(f"{apps.wagtail.origin}/admin/pages/3/", "Bulletin 30"),
        "Wagtail, the editor": reading(f"{apps.wagtail.origin}/admin/pages/4/edit/", "Save draft"),
        "JupyterLab, its files": reading(f"{apps.lab_origin}/lab", "report-01.txt"),
    }


def tasks(apps):
    """Each returns the check that the application has stored the change."""

    async def add_a_group(tool):
        name = f"Team {next(_NUMBERS)}"
        await tool.open(f"{apps.django.origin}/admin/auth/group/")
        await tool.press("link", "Add group")
        await tool.fill("Name", name)
        await tool.press("button", "Save")
        await tool.see("was added successfully")
        return lambda: name in apps.django.column("select name from auth_group")

    async def change_a_user(tool):
        name = f"Ann {next(_NUMBERS)}"
        await tool.open(f"{apps.django.origin}/admin/auth/user/")
        await tool.press("link", "anna")
        await tool.fill("First name", name)
        await tool.fill("Last name", "Tarn")
        await tool.fill("Email address", "tarn@example.org")
        await tool.press("button", "Save")
        await tool.see("was changed successfully")
        return lambda: name in apps.django.column("select first_name from auth_user")

    async def retitle_a_page(tool):
        title = f"Notice {next(_NUMBERS)}"
        await tool.open(f"{apps.wagtail.origin}/admin/pages/5/edit/")
        await tool.fill("Title", title)
        await tool.press("button", "Save draft")
        await tool.see("has been updated")
        return lambda: title in apps.wagtail.column("select draft_title from wagtailcore_page")

    async def make_a_folder(tool):
        await tool.open(f"{apps.lab_origin}/lab")
        await tool.see("report-01.txt")
        await tool.press("button", "New Folder")
        await tool.see("Untitled Folder")
        return lambda: (apps.lab_files / "Untitled Folder").rmdir() is None

    return {
        "Django, add a group": add_a_group,
        "Django, change a user": change_a_user,
        "Wagtail, retitle a page": retitle_a_page,
        "JupyterLab, make a folder": make_a_folder,
    }


async def real_race(tools, apps, blank, rounds, jobs):
    for tool in tools:
        if isinstance(tool, Otus):
            for origin in apps.origins:
                tool.installed.allow(origin, "--with", "commit,credentials")
        await sign_in(tool, apps)
        await tool.open(blank)
    kinds = {"real-read": ("Open and read", readings), "real-task": ("A whole task", tasks)}
    for title, jobs_in in (kinds[job] for job in jobs):
        rows = []
        for name, job in jobs_in(apps).items():
            samples = {tool: [] for tool in tools}
            for number in range(rounds + 1):
                first = number % len(tools)
                for tool in tools[first:] + tools[:first]:
                    samples[tool].append(await _time_once(job, tool, blank))
            rows.append([name, *_cells({tool: some[1:] for tool, some in samples.items()})])
        print_table(f"{title}: median ms; characters", ["", *(tool.name for tool in tools)], rows)


async def _time_once(job, tool, blank):
    await asyncio.sleep(REST_SECONDS)
    tool.read = ""
    began = time.perf_counter()
    is_stored = await job(tool)
    sample = (time.perf_counter() - began) * 1000, len(tool.read)
    assert is_stored is None or is_stored(), f"{tool.name}: nothing was stored"
    await tool.open(blank)
    return sample


def _cells(samples):
    medians = {
        tool: [statistics.median(figures) for figures in zip(*some, strict=True)]
        for tool, some in samples.items()
    }
    peers = [figures for tool, figures in medians.items() if not isinstance(tool, Otus)]
    for tool, figures in medians.items():
        is_compared = peers and isinstance(tool, Otus)
        yield "; ".join(
            f"{figure:,.0f}"
            + (f" ({figure / min(p[n] for p in peers):.2f}×)" if is_compared else "")
            for n, figure in enumerate(figures)
        )
