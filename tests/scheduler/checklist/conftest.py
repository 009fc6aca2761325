import pytest

from app.storage.database import Database
from tests.scheduler.checklist.lists import open_checklist


@pytest.fixture
def database():
    database = Database.in_memory()
    yield database
    database.close()


@pytest.fixture
def changes():
    return []


@pytest.fixture
def checklist(database, changes):
    return open_checklist(database, changes.append)
