"""Start a browser on one of Otus's own profiles.

The profile lasts, so a sign-in holds for the next start. Your own profile is never used.

Examples:
  otus browser
  otus browser --profile scraping --headless --detach
"""

from __future__ import annotations

from otus.cli.daemon import ask
from otus.cli.output import note, show
from otus.errors import InvalidInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

WARNING = (
    "Warning: any program on this computer can use that port to control this browser and read "
    "its cookies, without Otus's grants or approvals."
)


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--profile", metavar="NAME", help="which of Otus's profiles (otus)")
    add("--headless", action="store_true", help="show no window")
    add("--detach", action="store_true", help="print its CDP URL, and leave it running")
    add("--port", type=int, default=0, metavar="N", help="its debugging port (a free one)")


def run(args: Namespace) -> int:
    import signal
    from contextlib import ExitStack, suppress

    from otus.daemon.profiles import DEFAULT_PROFILE, launch_profile
    from otus.home import home

    if not 0 <= args.port <= 65535:
        raise InvalidInput("--port must be between 1 and 65535.")
    profile = args.profile or DEFAULT_PROFILE
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    browser = launch_profile(
        home(), profile, headless=args.headless, port=args.port, detach=args.detach
    )
    with ExitStack() as ending:
        ending.callback(browser.close)
        ask("profiles.attach", {"profile": profile, "cdp_url": browser.cdp_url})
        show(
            args,
            {"profile": profile, "pid": browser.pid, "cdp_url": browser.cdp_url},
            browser.cdp_url,
        )
        note(WARNING)
        if args.detach:
            ending.pop_all()
        else:
            note(f"The profile {profile} is connected. Ctrl-C closes it.")
            with suppress(KeyboardInterrupt):
                browser.process.wait()
    return 0
