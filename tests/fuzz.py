"""Fuzzes a parser for a set time: `python -m tests.fuzz TARGET [--seconds N]`.

It needs `pip install atheris`, and is not part of CI. A failing input is saved as `crash-…` in the
current folder; `--replay FILE` runs it again.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import atheris

SECONDS_PER_INPUT = 5  # a slower input counts as a failure: it is how a runaway pattern shows


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=["framing", "rpc", "goal", "outgoing", "recording"])
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--replay", type=Path)
    args = parser.parse_args()

    with atheris.instrument_imports(include=["otus"]):
        from otus.wire.framing import encode_frame
        from tests import invariants
        from tests.unit.test_writes import READS, WRITES

        models = invariants.parameter_models()

    def goal_from(data):
        """Bytes above 127 stand for the grammar's own words, which chance would seldom spell."""
        words = invariants.GOAL_WORDS
        return "".join(chr(b) if b < 128 else f" {words[b % len(words)]} " for b in data)

    requests = [
        {
            "jsonrpc": "2.0",
            "id": 1,
            "method": name,
            "params": dict.fromkeys(model.model_fields, "1"),
        }
        for name, model in models.items()
    ]
    check, seeds = {
        "framing": (
            lambda data: invariants.check_framing(data, len(data) % 7 + 1),
            [encode_frame([{"id": 1, "text": "\ud83d😀\\"}]) * 2],
        ),
        "rpc": (invariants.check_request, [json.dumps(each).encode() for each in requests]),
        "goal": (
            lambda data: invariants.check_goal(goal_from(data)),
            [b'Type "Ada" into Name, choose Red from Colour and click Save. Stop before Pay.'],
        ),
        "outgoing": (
            lambda data: invariants.check_outgoing(
                *data.decode(errors="replace").partition(" ")[::2]
            ),
            [f"{it.url.split('/', 3)[3]} {it.body}".encode() for it in READS + WRITES],
        ),
        "recording": (invariants.check_recording, [bytes(range(60))]),
    }[args.target]
    if args.replay:
        check(args.replay.read_bytes())
        return
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
        limits = [f"-max_total_time={args.seconds}", f"-timeout={SECONDS_PER_INPUT}"]
        atheris.Setup([sys.argv[0], corpus, *limits], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
