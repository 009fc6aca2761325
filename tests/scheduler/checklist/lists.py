"""Checklists on a real database."""

from datetime import datetime

from app.storage.checklist import ChecklistStore
from scheduler.checklist.book import Checklist
from scheduler.checklist.item import Item
from tests.clock import BERLIN

NOW = datetime(2027, 3, 1, 12, 0, tzinfo=BERLIN)


def open_checklist(database, on_change=lambda change: None):
    checklist = Checklist(ChecklistStore(database), on_change)
    checklist.refresh()
    return checklist


def fill(checklist, *contents, **values):
    return checklist.add(*(Item(content, NOW, **values) for content in contents))


def contents(checklist):
    return [item.content for item in checklist.items()]
