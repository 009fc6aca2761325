"""Database files for the tests: released ones, damaged ones, and a look into them from outside."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime, timedelta, timezone
from pathlib import Path

from app.core.events import Message, Role

RELEASED = Path(__file__).parent / "released"
FIRST, FOURTH, FIFTH = (RELEASED / version for version in "145")  # of the database
NOON = datetime(2025, 3, 1, 12, tzinfo=timezone(timedelta(hours=8)))
_PAGE = 4096  # bytes


def said(text, conversation="main"):
    return Message(conversation, Role.USER, text, NOON)


def texts(messages):
    return [message.text for message in messages]


def run_sql(path, statement):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def run_python(path, code):
    opening = (
        "import sys, pathlib; from app.storage.database import *; db = Database(pathlib.Path(sys.argv[1]))"
    )
    command = [sys.executable, "-c", f"{opening}\n{code}", str(path)]
    return subprocess.run(command, cwd=Path(__file__).parents[3], capture_output=True, text=True)


def unpack(release, folder):
    path = folder / "deskhand.sqlite3"
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((release / "database.sql").read_text(encoding="utf-8"))
    return path


def damage(path, table="sent"):
    """Overwrite the table's first page, as a failing disk might. Returns the file's new content."""
    ((page,),) = run_sql(path, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
    with path.open("r+b") as file:
        file.seek((page - 1) * _PAGE)
        file.write(b"\xff" * _PAGE)
    return path.read_bytes()


def contents(folder):
    return {
        path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"
    }
