"""The rig's own promise: a test run that is killed leaves no process behind."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil

from tests.rig.waiting import wait_until

RUN = """
import subprocess, sys
from tests.rig.reaper import reaping
with reaping(sys.argv[1]):
    print(subprocess.Popen(["sleep", "300"], start_new_session=True).pid, flush=True)
    input()
"""


def test_a_killed_run_leaves_no_detached_process(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", RUN, tmp_path]
    with subprocess.Popen(command, cwd=Path(__file__).parents[2], **pipes) as run:
        detached = psutil.Process(int(run.stdout.readline()))
        run.kill()

    def ended():
        with suppress(psutil.NoSuchProcess):
            return detached.status() == psutil.STATUS_ZOMBIE
        return True

    wait_until(ended, "the detached process to end")
