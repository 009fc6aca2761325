"""Saving, listing, forgetting and looking up the user's routines."""

from __future__ import annotations

from app.core.conversation import Command, Conversation, Reading
from app.core.turn import Reader, Turn
from app.storage.database import StorageError
from app.storage.playbook import Entry, Playbook
from robot.language.paraphrase import paraphrase
from robot.planning.playbook.routines import Verb, read_routine_order
from robot.tasks.outcome import Result


def about_routines(command: Command, conversation: Conversation, playbook: Playbook) -> Reading | Turn | None:
    """A routine to run, or the reply to a remark about routines. None if the sentence is neither."""
    text = command.text
    order = read_routine_order(text)
    if order is None:
        return None
    try:
        match order.verb:
            case Verb.RUN if request := playbook.find(Entry.ROUTINE, order.name):
                return Reading(command, request, Reader.PLAYBOOK)
            case Verb.FORGET if playbook.forget(order.name):
                return conversation.tell(text, Result.DONE, "routine.forgotten", name=order.name)
            case Verb.LIST:
                names = tuple(playbook.routines())
                return conversation.tell(
                    text, Result.ANSWERED, "routine.list" if names else "routine.none", names=names
                )
            case Verb.SAVE:
                return _save(order.name, text, conversation, playbook)
    except StorageError as error:
        return conversation.tell(text, Result.FAILED, "routine.storage", error=error)
    return None


def _save(name: str, text: str, conversation: Conversation, playbook: Playbook) -> Turn:
    request = conversation.last_done
    if request is None:
        return conversation.tell(text, Result.IMPOSSIBLE, "routine.nothing_done")
    if playbook.find(Entry.ROUTINE, name) not in (None, request):
        return conversation.tell(text, Result.IMPOSSIBLE, "routine.name_taken", name=name)
    playbook.keep(Entry.ROUTINE, name, request)
    words = paraphrase(request, conversation.language).rstrip(".。")
    return conversation.tell(text, Result.DONE, "routine.saved", name=name, words=words)
