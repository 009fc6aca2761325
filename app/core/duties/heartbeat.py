"""Runs the heartbeat's review, with the chat model if the user wants that, and tells what came of it."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import aclosing
from functools import partial

from app.core.consultation import Model
from app.core.conversation import Conversation
from app.core.duties.reminders import MOST_NAMED, name_some
from app.core.events import Role
from app.core.wording import Wording, as_plain_text
from app.storage.settings import HeartbeatSettings
from robot.language.modelled import ModelError
from robot.phrase import Phrase
from scheduler.checklist.item import Item
from scheduler.duty import Outcome, Report
from scheduler.gate import Gate
from scheduler.heartbeat.review import Findings, Heartbeat

MESSAGES_REVIEWED = 30
LONGEST_REMARK = 4000  # characters
_OVER_BUDGET = Phrase("heartbeat.over_budget")


async def beat(
    heartbeat: Heartbeat, settings: HeartbeatSettings, model: Model | None, gate: Gate, voice: Conversation
) -> Report:
    wording, findings = Wording(voice.language), heartbeat.follow_up()
    trouble: Phrase | None = None
    try:
        if model is not None and settings.use_model:
            messages = voice.bulletin.messages(voice.name, MESSAGES_REVIEWED, 0)
            talk = [
                (message.role.value, message.text) for message in messages if message.role is not Role.SIGHT
            ]
            ask = partial(_ask, model, gate)
            await heartbeat.consult(
                talk, ask, findings, extra=settings.prompt, longest_aside=settings.ack_max_chars
            )
    except ModelError as error:
        trouble = error.reason  # for the history: nobody asked, so it does not belong in the chat
    except _OverBudgetError:
        trouble = _OVER_BUDGET
    finally:  # what has been changed is told, even if the rest is cut short
        said = _tell(findings, voice)
    if trouble is _OVER_BUDGET:
        return Report(Outcome.DONE if said else Outcome.SILENT, wording.say(_OVER_BUDGET))
    if trouble is not None:
        return Report(Outcome.FAILED, wording.say(trouble), try_again=True, is_unseen=not said)
    return Report(Outcome.DONE, as_plain_text(said)) if said else Report(Outcome.SILENT)


class _OverBudgetError(Exception):
    pass


async def _ask(model: Model, gate: Gate, instructions: str, material: str) -> str:
    if not gate.take_model_call():
        raise _OverBudgetError
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": material}]
    async with aclosing(model.stream(messages)) as pieces:
        return "".join([piece async for piece in pieces])


def _tell(findings: Findings, voice: Conversation) -> str:
    wording = Wording(voice.language, markdown=True)
    kinds: dict[str, list[Item]] = {
        "loose": findings.loose,
        "overdue": findings.overdue,
        "added": findings.added,
        "done": findings.done,
        "dismissed": findings.dismissed,
    }
    phrases = [Phrase(f"heartbeat.{kind}", items=name_some(items)) for kind, items in kinds.items() if items]
    paragraphs = [wording.say(*phrases)] if phrases else []
    if findings.remark:
        paragraphs += [findings.remark[:LONGEST_REMARK], f"*{wording.text('reading.only_talk')}*"]
    text = "\n\n".join(paragraphs)
    if text:
        voice.post(Role.ASSISTANT, text, _sentences(findings.loose))
    return text


def _sentences(items: Sequence[Item]) -> tuple[str, ...]:
    return tuple(item.content for item in items[:MOST_NAMED])
