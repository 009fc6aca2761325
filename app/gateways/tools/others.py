"""The tools that are no skill: looking, words, stopping and the checklist."""

from __future__ import annotations

from typing import Annotated, Literal

from pydantic import Field

from app.gateways.tools.tool import Arguments, Hints, Tool

Words = Annotated[str, Field(min_length=1, max_length=1000, pattern=r"\S")]


class Look(Arguments):
    picture: bool = Field(default=True, description="False leaves the picture out, which is quicker.")


class Ask(Arguments):
    text: Words = Field(description="One request, question or answer, in English or Chinese.")


class Plan(Arguments):
    text: Words = Field(description="The request, in English or Chinese.")


class Stop(Arguments):
    pass


class ListItems(Arguments):
    status: Literal["pending", "done", "dismissed", "all"] = Field(
        default="pending", description="Which items to list."
    )


class AddItem(Arguments):
    text: Words = Field(description="The item's words. They are kept as they are, and not carried out.")
    due: str = Field(default="", max_length=100, description="Such as 'tomorrow at 9' or '2027-03-02 09:00'.")
    priority: Literal["low", "normal", "high"] = Field(default="normal", description="How much it matters.")


class MarkItem(Arguments):
    id: str = Field(min_length=1, max_length=64, description="The id that checklist_list gives.")
    status: Literal["done", "dismissed", "pending"] = Field(default="done", description="Its new status.")


OTHER_TOOLS = (
    Tool(
        "look",
        "Look at the desk",
        "The things on the desk with the ids that other tools take, the arm's state, and a picture. Lengths "
        "are metres from the arm's base: +x is towards the user, +y the user's right and +z up. A position "
        "is a thing's centre. Joints are radians. A drawn picture is from the user's side.",
        Look,
        Hints(read_only=True, idempotent=True),
    ),
    Tool(
        "ask",
        "Ask in words",
        "Say a sentence to Deskhand, which may move the arm: 'stack the cubes', 'what is in the box?', 'undo "
        "that'. If the status is 'clarify', answer its question with another ask. After a stop, 'reset' lets "
        "a simulated arm move again.",
        Ask,
        Hints(destructive=True, open_world=True),
    ),
    Tool(
        "plan",
        "Plan only",
        "Plan and rehearse a request in words, and move nothing. Each step has a level: 1 is done freely, 2 "
        "needs the approval of the person at the computer, and 3 is refused.",
        Plan,
        Hints(read_only=True, idempotent=True, open_world=True),
    ),
    Tool(
        "stop",
        "Stop",
        "Brake the arm at once, keeping its grip, and end every task and waiting command, whoever gave it. "
        "It works while another call is running. An arm that was stopped stays so until it is reset.",
        Stop,
        Hints(idempotent=True),
    ),
    Tool(
        "checklist_list",
        "Read the checklist",
        "The items on the user's checklist.",
        ListItems,
        Hints(read_only=True, idempotent=True),
    ),
    Tool("checklist_add", "Add to the checklist", "Add one item to the user's checklist.", AddItem, Hints()),
    Tool(
        "checklist_mark",
        "Mark a checklist item",
        "Tick an item, set it aside, or put it back among those to do.",
        MarkItem,
        Hints(destructive=True, idempotent=True),
    ),
)
