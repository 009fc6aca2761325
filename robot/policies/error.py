"""The one way in which a policy is turned down."""

from __future__ import annotations

from robot.phrase import Phrase


class PolicyError(Exception):
    def __init__(self, reason: Phrase) -> None:
        super().__init__(reason.key, dict(reason.values))
        self.reason = reason


class MismatchError(PolicyError):
    """Nothing is broken, but the policy does not fit this arm, its cameras or its pose."""
