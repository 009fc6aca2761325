"""The database's schema, as the steps that build it.

A file's version is the number of steps that it has been through. Append steps; never edit a released one.
"""

Migration = tuple[str, ...]  # SQL statements

MIGRATIONS: list[Migration] = [
    (
        """
        CREATE TABLE messages (
            id INTEGER PRIMARY KEY,
            conversation TEXT NOT NULL,
            role TEXT NOT NULL,
            text TEXT NOT NULL,
            sent_at TEXT NOT NULL,  -- ISO 8601 with its offset
            choices TEXT NOT NULL  -- a JSON list
        )
        """,
        "CREATE INDEX messages_by_conversation ON messages (conversation, id)",
        "CREATE TABLE remembered (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
        """
        CREATE TABLE traces (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            runner INTEGER NOT NULL,  -- the id of the process that has the task; 0 once it has ended
            body TEXT NOT NULL  -- a Trace as JSON
        )
        """,
        "CREATE INDEX open_traces ON traces (id) WHERE runner",
        """
        CREATE TABLE playbook (
            id INTEGER PRIMARY KEY,
            kind TEXT NOT NULL,
            key TEXT NOT NULL,
            request TEXT NOT NULL,  -- a Request as JSON
            UNIQUE (kind, key)
        )
        """,
    ),
    (
        """
        CREATE TABLE duties (
            id TEXT PRIMARY KEY,
            body TEXT NOT NULL,  -- a Duty as JSON
            progress TEXT NOT NULL  -- a Progress as JSON; apart, since the scheduler writes it on its own
        )
        """,
        """
        CREATE TABLE duty_runs (
            id INTEGER PRIMARY KEY,
            duty_id TEXT NOT NULL,
            body TEXT NOT NULL  -- a Run as JSON
        )
        """,
        "CREATE INDEX runs_by_duty ON duty_runs (duty_id, id)",
        """
        CREATE TABLE checklist (
            id TEXT PRIMARY KEY,
            body TEXT NOT NULL  -- an Item as JSON
        )
        """,
    ),
    (
        """
        CREATE TABLE sent (
            id INTEGER PRIMARY KEY,
            body TEXT NOT NULL  -- a Sent as JSON
        )
        """,
    ),
    ("ALTER TABLE messages ADD COLUMN has_picture INTEGER NOT NULL DEFAULT 0",),
    (
        """
        CREATE TABLE poses (
            id INTEGER PRIMARY KEY,
            kind TEXT NOT NULL,  -- "pose" or "recording"
            name TEXT NOT NULL,
            seconds REAL NOT NULL,  -- apart, so that a list need not read every body
            body TEXT NOT NULL,  -- joint names, their unit, the period and the postures, as JSON
            UNIQUE (kind, name)
        )
        """,
    ),
    (
        """
        CREATE TABLE commands (
            origin TEXT NOT NULL,
            id TEXT NOT NULL,  -- the sender's
            text TEXT NOT NULL,
            began INTEGER NOT NULL,  -- s since 1970
            turn TEXT,  -- a Turn as JSON, once it has ended
            PRIMARY KEY (origin, id)
        )
        """,
        "CREATE INDEX commands_by_age ON commands (began)",
    ),
    (
        # It keeps no text, and a row's id is its message's. MessageIndex fills it, a batch at a time.
        "CREATE VIRTUAL TABLE message_words USING fts5 (words, content = '', prefix = '1 2 3')",
    ),
]
