"""Reads what is said about the checklist: adding to it, asking about it and ticking things off."""

from __future__ import annotations

from datetime import datetime, time

from scheduler.checklist.item import ItemStatus, Priority
from scheduler.language.errands import Errand, without_priority
from scheduler.language.lexicon import Lexicon
from scheduler.language.moments import last_day_of
from scheduler.language.orders import AddItem, Doubt, MarkItem, Order, ShowDuties, ShowItems
from scheduler.language.quantities import BadTime, Fault, read_number
from scheduler.language.slots import whole_stretch
from scheduler.language.timing import Timing
from scheduler.language.words import NOTHING, Words

_MARKS = {"dismissals": ItemStatus.DISMISSED, "reopenings": ItemStatus.PENDING, "done_marks": ItemStatus.DONE}


def read_question(words: Words, lexicon: Lexicon, now: datetime) -> Order | None:
    if lexicon.is_all("duty_questions", words):
        return ShowDuties()
    if (said := lexicon.read("item_questions", words)) is None:
        return None
    if "status" in said:
        return ShowItems(ItemStatus(lexicon.meaning("status", said["status"])))
    if "overdue" in said:
        return ShowItems(due_by=now)
    if "when" not in said:
        return ShowItems()
    if (when := whole_stretch(said["when"], lexicon)) is None:
        return None
    try:
        day = last_day_of(Timing([when], lexicon), now.date())
    except BadTime:
        return None
    return ShowItems(due_by=datetime.combine(day, time(23, 59, 59), now.tzinfo))


def read_addition(words: Words, lexicon: Lexicon, now: datetime) -> Order | None:
    words, priority = without_priority(words, lexicon)
    said = lexicon.read("additions", words)
    if said is None or lexicon.search("second_order", said["content"]):
        return None
    content, inner_priority = without_priority(said["content"].trimmed(), lexicon)
    if lexicon.is_all("no_single_item", content):
        return None
    if "priority" in said:
        priority = Priority(lexicon.meaning("priority", said["priority"]))
    elif priority is Priority.NORMAL:
        priority = inner_priority
    times = []
    if rest := said.get("rest", NOTHING).trimmed():
        due = lexicon.starts("due", rest)
        if (when := whole_stretch(rest[due.end() :] if due else rest, lexicon)) is None:
            return None
        times.append(when)
    order = Errand(content, times, priority=priority).as_order(lexicon, now)
    if isinstance(order, Doubt) and order.key in (Fault.UNCLEAR, Fault.UNEVEN) and not times:
        return AddItem(content.own, priority=priority)  # "call mum after lunch" is a fine item as it stands
    return order


def read_mark(words: Words, lexicon: Lexicon, now: datetime) -> Order | None:
    for name, status in _MARKS.items():
        if said := lexicon.read(name, words):
            if "status" in said:
                status = ItemStatus(lexicon.meaning("status", said["status"]))
            which = _which(said["which"].trimmed(), lexicon)
            return MarkItem(which, status) if which else None
    return None


def _which(words: Words, lexicon: Lexicon) -> str | int | None:
    if position := lexicon.read("positions", words):
        try:
            return -1 if "last" in position else int(read_number(position["number"], lexicon))
        except BadTime:
            return None
    if lexicon.is_all("no_single_item", words) or lexicon.search("second_order", words):
        return None
    return words.unquoted().own
