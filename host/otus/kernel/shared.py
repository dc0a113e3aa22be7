"""The parts of the kernel that all clients and calls share."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from otus.kernel.browsers import Browsers
from otus.kernel.gate import Gate
from otus.kernel.repeats import Repeats
from otus.kernel.secrets import Harvester
from otus.policy.redaction import Redactor
from otus.signals import Signal
from otus.store.vault import Vault


@dataclass(frozen=True)
class Shared:
    gate: Gate
    browsers: Browsers
    redactor: Redactor
    harvester: Harvester
    vault: Vault
    repeats: Repeats
    events: Signal[dict[str, Any]]
