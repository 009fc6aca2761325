"""The built-in duty that learns a new pick each week."""

from __future__ import annotations

import asyncio

from app.core.conversation import Conversation
from app.core.events import Role
from app.core.learning.learning import Learning
from app.core.wording import Wording
from scheduler.duty import BuiltIn, Duty, Outcome, Report, State
from scheduler.triggers import Every

WEEKLY_LESSON = Duty(Every(7 * 86400), BuiltIn(), state=State.DISABLED, timeout=3600, id="learning")


async def take_weekly_lesson(learning: Learning, voice: Conversation) -> Report:
    lesson = learning.learn()
    try:
        await asyncio.wait([lesson])
    except asyncio.CancelledError:  # its time is up
        learning.cancel()
        raise
    detail = Wording(voice.language).say(*learning.outcome)
    if lesson.cancelled():
        return Report(Outcome.DECLINED, detail, is_unseen=True)
    voice.post(Role.ASSISTANT, Wording(voice.language, markdown=True).say(*learning.outcome))
    return Report(Outcome.FAILED if lesson.result() is None else Outcome.DONE, detail)
