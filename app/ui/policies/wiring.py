"""Joins the Policies page to the Companion's policies."""

from __future__ import annotations

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Sequence
from typing import Any

from PySide6.QtCore import QObject

from app.core.policies.policies import Policies
from app.ui.look.appearance import Appearance
from app.ui.policies.page import PoliciesPage
from robot.phrase import Phrase
from robot.policies.error import PolicyError

Start = Callable[[Coroutine[Any, Any, Any]], asyncio.Task[Any]]


class PoliciesWiring(QObject):
    def __init__(self, policies: Policies, appearance: Appearance, start: Start) -> None:
        super().__init__()
        self.page = page = PoliciesPage(appearance)
        self._policies, self._start = policies, start
        self._loading: asyncio.Task[None] | None = None
        page.shown.connect(self._refresh)  # the command line may have changed something
        page.form.add_button.clicked.connect(lambda: self._load(self._add))
        page.check_wanted.connect(lambda name: self._load(lambda: policies.check(name)))
        page.removal_wanted.connect(self._remove)
        page.cancel_button.clicked.connect(self._cancel)

    def _refresh(self) -> None:
        if self._loading is None or self._loading.done():
            self._show()

    def _show(self, outcome: Sequence[Phrase] = (), problem: Phrase | None = None) -> None:
        try:
            self.page.show_policies(self._policies.register.all())
        except PolicyError as error:
            problem = error.reason
        self.page.show_state(outcome, problem)

    async def _add(self) -> Sequence[Phrase]:
        outcome = await self._policies.add(self.page.form.wish())
        self.page.form.clear()
        return outcome

    def _remove(self, name: str) -> None:
        try:
            self._policies.register.remove(name)
        except PolicyError as error:
            self._show(problem=error.reason)
        else:
            self._show([Phrase("policies.removed", name=name)])

    def _load(self, work: Callable[[], Awaitable[Sequence[Phrase]]]) -> None:
        async def load() -> None:
            try:
                self._show(await work())
            except PolicyError as error:
                self._show(problem=error.reason)

        self.page.show_state(is_loading=True)
        self._loading = self._start(load())

    def _cancel(self) -> None:
        if self._loading is not None:
            self._loading.cancel()
        self._show()
