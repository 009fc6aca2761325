"""Orders in one line each, as the case files write them."""

from datetime import datetime

from scheduler.checklist.item import Priority
from scheduler.language.orders import AddItem, Doubt, Later, MarkItem, RepeatReminder, ShowDuties, ShowItems
from scheduler.triggers import Cron, Every, FileChange, Once, OnEvent, ProcessEnd
from tests.clock import BERLIN

NOW = datetime(2027, 3, 1, 12, 0, tzinfo=BERLIN)  # a Monday


def noted(order):
    match order:
        case AddItem(content, due, priority):
            parts = ["add", content, due and _moment(due), priority is not Priority.NORMAL and priority]
        case RepeatReminder(text, trigger, conditions):
            parts = ["repeat", text, _trigger(trigger), *_conditions(conditions)]
        case Later(words, trigger, conditions, keeps):
            parts = ["keep", words] if keeps else ["later", words, _trigger(trigger)]
            parts += _conditions(conditions)
        case ShowItems(status, due_by):
            parts = ["show", status, due_by and _moment(due_by)]
        case MarkItem(which, status):
            parts = [status, which if isinstance(which, str) else f"#{which}"]
        case ShowDuties():
            parts = ["duties"]
        case Doubt(key):
            parts = ["doubt", key.rpartition(".")[2]]
        case None:
            parts = ["none"]
    return " | ".join(filter(None, parts))


def _moment(at):
    local = at.astimezone(BERLIN)
    return f"{local:%Y-%m-%d %H:%M:%S}".removeprefix(f"{NOW.year}-").removesuffix(":00")


def _trigger(trigger):
    match trigger:
        case Once(at):
            return _moment(at)
        case Every(seconds):
            return f"every {seconds:.0f}"
        case Cron(expression):
            return expression
        case OnEvent(event, delay):
            return f"{event} +{delay:.0f}"
        case FileChange(path):
            return f"file {path}"
        case ProcessEnd(process):
            return f"process {process!r}"


def _conditions(conditions):
    active, quiet = conditions.active_hours, conditions.quiet_hours
    return [active and str(active), quiet and f"not {quiet}", conditions.user]
