"""A display of its own, and a person at its keyboard and mouse."""

import os
import subprocess


class Screen:
    def __init__(self):
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24", "-nolisten", "tcp"]
        self._server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.env = {"DISPLAY": f":{int(self._server.stdout.readline())}", "WAYLAND_DISPLAY": ""}

    def click(self, x, y):
        self._xdotool("mousemove", x, y, "click", 1)

    def drag(self, start, end):
        self._xdotool("mousemove", *start, "mousedown", 1)
        # X drops only once the window has answered for the pointer's last place, so linger there.
        for share in (0.1, 0.3, 0.6, 0.9, 0.96, 0.98, 1, 0.99, 1):
            between = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
            self._xdotool("mousemove", *between, "sleep", 0.05)
        self._xdotool("sleep", 0.3, "mouseup", 1)

    def type(self, text):
        self._xdotool("type", "--delay", 30, text)

    def press(self, key):
        self._xdotool("key", key)

    def _xdotool(self, *arguments):
        subprocess.run(["xdotool", *map(str, arguments)], env=os.environ | self.env, check=True)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._server.terminate()
        self._server.communicate()
