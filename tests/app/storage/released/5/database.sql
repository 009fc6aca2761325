PRAGMA application_id = 1147499371;
PRAGMA user_version = 5;
BEGIN TRANSACTION;
CREATE TABLE checklist (
            id TEXT PRIMARY KEY,
            body TEXT NOT NULL  -- an Item as JSON
        );
CREATE TABLE duties (
            id TEXT PRIMARY KEY,
            body TEXT NOT NULL,  -- a Duty as JSON
            progress TEXT NOT NULL  -- a Progress as JSON; apart, since the scheduler writes it on its own
        );
CREATE TABLE duty_runs (
            id INTEGER PRIMARY KEY,
            duty_id TEXT NOT NULL,
            body TEXT NOT NULL  -- a Run as JSON
        );
CREATE TABLE messages (
            id INTEGER PRIMARY KEY,
            conversation TEXT NOT NULL,
            role TEXT NOT NULL,
            text TEXT NOT NULL,
            sent_at TEXT NOT NULL,  -- ISO 8601 with its offset
            choices TEXT NOT NULL  -- a JSON list
        , has_picture INTEGER NOT NULL DEFAULT 0);
CREATE TABLE playbook (
            id INTEGER PRIMARY KEY,
            kind TEXT NOT NULL,
            key TEXT NOT NULL,
            request TEXT NOT NULL,  -- a Request as JSON
            UNIQUE (kind, key)
        );
CREATE TABLE poses (
            id INTEGER PRIMARY KEY,
            kind TEXT NOT NULL,  -- "pose" or "recording"
            name TEXT NOT NULL,
            seconds REAL NOT NULL,  -- apart, so that a list need not read every body
            body TEXT NOT NULL,  -- joint names, their unit, the period and the postures, as JSON
            UNIQUE (kind, name)
        );
INSERT INTO "poses" VALUES(1,'pose','旁边',0.0,'{"joints":["shoulder_pan","shoulder_lift","elbow_flex","wrist_flex","wrist_roll","gripper"],"unit":"rad","period_s":0.04,"postures":[[0.5,-0.75,0.35,1.3,-1.522,0.0]]}');
INSERT INTO "poses" VALUES(2,'recording','nod',0.2,'{"joints":["shoulder_pan","shoulder_lift","elbow_flex","wrist_flex","wrist_roll","gripper"],"unit":"rad","period_s":0.04,"postures":[[0.0,-0.75,0.35,1.3,-1.522,0.0],[0.0,-0.75,0.35,1.25,-1.522,0.0],[0.0,-0.75,0.35,1.2,-1.522,0.0],[0.0,-0.75,0.35,1.15,-1.522,0.0],[0.0,-0.75,0.35,1.1,-1.522,0.0],[0.0,-0.75,0.35,1.05,-1.522,0.0]]}');
CREATE TABLE remembered (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE sent (
            id INTEGER PRIMARY KEY,
            body TEXT NOT NULL  -- a Sent as JSON
        );
CREATE TABLE traces (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            runner INTEGER NOT NULL,  -- the id of the process that has the task; 0 once it has ended
            body TEXT NOT NULL  -- a Trace as JSON
        );
CREATE INDEX messages_by_conversation ON messages (conversation, id);
CREATE INDEX open_traces ON traces (id) WHERE runner;
CREATE INDEX runs_by_duty ON duty_runs (duty_id, id);
DELETE FROM "sqlite_sequence";
COMMIT;
