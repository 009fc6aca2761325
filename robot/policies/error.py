"""The one way in which a policy is turned down."""

from __future__ import annotations

from robot.phrase import PhraseError


class PolicyError(PhraseError):
    """A policy cannot be registered or run."""


class MismatchError(PolicyError):
    """Nothing is broken, but the policy does not fit this arm, its cameras or its pose."""
