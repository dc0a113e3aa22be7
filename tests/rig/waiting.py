"""Waiting on a condition."""

import time


def wait_until(condition, what="the condition", seconds=30):
    """Return the first truthy value of `condition()`, or fail and name `what`."""
    give_up = time.monotonic() + seconds
    pause = 0.01
    while not (value := condition()):
        assert time.monotonic() < give_up, f"waited {seconds} s for {what}"
        time.sleep(pause)
        pause = min(pause * 1.5, 0.25)
    return value
