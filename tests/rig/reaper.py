"""Ends what a test run started, even when the run is killed and no teardown happens.

The reaper is a process of its own that waits for the run's end of a pipe to close. It knows the
run's processes by a mark that they inherit in their environment. Chromium overwrites its
environment with its process title, so it is known by a profile inside the run's scratch folder.
"""

import os
import subprocess
import sys
import uuid
from contextlib import contextmanager, suppress

import psutil

MARK = "TEST_RUN_MARK"


@contextmanager
def reaping(scratch):
    mark = uuid.uuid4().hex
    command = [sys.executable, "-P", __file__, mark, str(scratch)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True, **quiet):
        os.environ[MARK] = mark
        yield


def end_processes(variable, value, folder):
    """Kill each process that has `variable` set to `value` or a browser profile under `folder`."""
    profile_flag = f"--user-data-dir={folder}{os.sep}"
    found = []
    for pid in set(psutil.pids()) - {os.getpid()}:
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            marked = process.environ().get(variable) == value
            if marked or profile_flag in " ".join(process.cmdline()):
                found += [process, *process.children(recursive=True)]
    for process in found:
        with suppress(psutil.NoSuchProcess):
            process.kill()


if __name__ == "__main__":
    sys.stdin.read()
    for _ in range(2):  # a relay may start a daemon just as it is killed
        end_processes(MARK, sys.argv[1], sys.argv[2])
