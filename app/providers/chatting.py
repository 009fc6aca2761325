"""The prompt for ordinary conversation."""

from __future__ import annotations

from collections.abc import Sequence

from app.manual import Passage
from robot.language.modelled.inventory import Inventory
from robot.language.modelled.model import Message
from robot.language.modelled.prompting import fill, latest_turns
from robot.phrase import Language
from robot.world.desk import Desk
from robot.world.memory import Memory

LANGUAGE_NAMES = {Language.ENGLISH: "English", Language.CHINESE: "Simplified Chinese"}


def chat_messages(
    text: str,
    language: Language,
    recent: Sequence[tuple[str, str]],
    passage: Passage | None,
    desk: Desk,
    memory: Memory | None = None,
) -> list[Message]:
    """`recent` holds the earlier (role, text) turns, oldest first. Any role but "user" is Deskhand's."""
    system = fill("chat", language=LANGUAGE_NAMES[language], desk=Inventory(desk, language, memory).listing())
    if passage is not None:
        system += "\n\n" + fill("chat_passage", title=passage.title, text=passage.text)
    messages: list[Message] = [{"role": "system", "content": system}]
    for role, said in (*latest_turns(recent), ("user", text)):
        # Many chat templates insist on turns that alternate and begin with the user's.
        if role == messages[-1]["role"]:
            messages[-1] = {"role": role, "content": f"{messages[-1]['content']}\n\n{said}"}
        elif role == "user" or len(messages) > 1:
            messages.append({"role": role, "content": said})
    return messages
