PRAGMA application_id = 1147499371;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE messages (
            id INTEGER PRIMARY KEY,
            conversation TEXT NOT NULL,
            role TEXT NOT NULL,
            text TEXT NOT NULL,
            sent_at TEXT NOT NULL,  -- ISO 8601 with its offset
            choices TEXT NOT NULL  -- a JSON list
        );
INSERT INTO "messages" VALUES(1,'main','user','if the box is empty, put the leftmost cube in it, then wave','2000-01-01T00:00:00+00:00','[]');
INSERT INTO "messages" VALUES(2,'main','assistant','I put the red cube in the gray box. I waved. Hello!','2000-01-01T00:00:06.060000+00:00','[]');
INSERT INTO "messages" VALUES(3,'main','user','remember that as 收工','2000-01-01T00:00:06.060000+00:00','[]');
INSERT INTO "messages" VALUES(4,'main','assistant','已保存为“收工”：如果盒子是空的，就把最左边的方块放到它里，然后挥手（否则什么都不做）。说“执行收工”即可再做一次。','2000-01-01T00:00:06.060000+00:00','[]');
CREATE TABLE playbook (
            id INTEGER PRIMARY KEY,
            kind TEXT NOT NULL,
            key TEXT NOT NULL,
            request TEXT NOT NULL,  -- a Request as JSON
            UNIQUE (kind, key)
        );
INSERT INTO "playbook" VALUES(1,'routine','收工','{"clauses":[{"claims":[{"things":{"nouns":["box"],"color":null,"traits":[],"amount":"the","count":null,"ranks":[],"places":[],"excluded":[],"is_other":false,"is_matching":false,"pointer":null,"parts":[],"said":"the box"},"like":{"nouns":[],"color":null,"traits":["empty"],"amount":"all","count":null,"ranks":[],"places":[],"excluded":[],"is_other":false,"is_matching":false,"pointer":null,"parts":[],"said":"empty"},"at_least":null,"at_most":null,"is_negated":false}],"then":[{"things":{"nouns":["cube"],"color":null,"traits":[],"amount":"the","count":null,"ranks":[{"extreme":"leftmost","nth":1,"landmark":null}],"places":[],"excluded":[],"is_other":false,"is_matching":false,"pointer":null,"parts":[],"said":"the leftmost cube"},"to":{"relation":"in","landmark":{"nouns":[],"color":null,"traits":[],"amount":"the","count":null,"ranks":[],"places":[],"excluded":[],"is_other":false,"is_matching":false,"pointer":"it","parts":[],"said":"it"},"distance":null,"point":null},"is_ordered":false,"type":"move"},{"motion":"wave","things":null,"degrees":null,"type":"gesture"}],"otherwise":[],"needs_all":true,"type":"if"}],"in_any_order":false}');
CREATE TABLE remembered (key TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO "remembered" VALUES('window.layout','{}');
CREATE TABLE traces (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            runner INTEGER NOT NULL,  -- the id of the process that has the task; 0 once it has ended
            body TEXT NOT NULL  -- a Trace as JSON
        );
INSERT INTO "traces" VALUES(1,0,'{"id":1,"text":"if the box is empty, put the leftmost cube in it, then wave","conversation":"main","started_at":"2000-01-01T00:00:00Z","source":"grammar","request":{"clauses":[{"claims":[{"things":{"nouns":["box"],"color":null,"traits":[],"amount":"the","count":null,"ranks":[],"places":[],"excluded":[],"is_other":false,"is_matching":false,"pointer":null,"parts":[],"said":"the box"},"like":{"nouns":[],"color":null,"traits":["empty"],"amount":"all","count":null,"ranks":[],"places":[],"excluded":[],"is_other":false,"is_matching":false,"pointer":null,"parts":[],"said":"empty"},"at_least":null,"at_most":null,"is_negated":false}],"then":[{"things":{"nouns":["cube"],"color":null,"traits":[],"amount":"the","count":null,"ranks":[{"extreme":"leftmost","nth":1,"landmark":null}],"places":[],"excluded":[],"is_other":false,"is_matching":false,"pointer":null,"parts":[],"said":"the leftmost cube"},"to":{"relation":"in","landmark":{"nouns":[],"color":null,"traits":[],"amount":"the","count":null,"ranks":[],"places":[],"excluded":[],"is_other":false,"is_matching":false,"pointer":"it","parts":[],"said":"it"},"distance":null,"point":null},"is_ordered":false,"type":"move"},{"motion":"wave","things":null,"degrees":null,"type":"gesture"}],"otherwise":[],"needs_all":true,"type":"if"}],"in_any_order":false},"desk":{"things":[{"id":"gray_box","kind":"box","color":"gray","size":[0.11,0.11,0.03],"position":[0.17,0.19,0.015],"orientation":[1.0,0.0,0.0,0.0],"names":[],"mass":null,"fragile":false,"hazard":false},{"id":"red_cube","kind":"cube","color":"red","size":[0.025,0.025,0.025],"position":[0.22,-0.06,0.0125],"orientation":[1.0,0.0,0.0,0.0],"names":[],"mass":null,"fragile":false,"hazard":false},{"id":"white_glass","kind":"cylinder","color":"white","size":[0.03,0.03,0.04],"position":[0.15,-0.13,0.02],"orientation":[1.0,0.0,0.0,0.0],"names":["glass","玻璃杯"],"mass":null,"fragile":true,"hazard":false}],"joints":[0.0,-0.75,0.35,1.3,-1.522,0.0],"targets":[0.0,-0.75,0.35,1.3,-1.522,0.0],"held":null},"plan_only":false,"status":"done","reply":"I put the red cube in the gray box. I waved. Hello!","moments":[{"phase":"understanding","text":"Understood as: If the box is empty: put the leftmost cube in it, then wave (otherwise do nothing).","began":0.0,"seconds":0.0,"went_well":true},{"phase":"rehearsal","text":"Pick up the red cube","began":0.0,"seconds":0.0,"went_well":true},{"phase":"rehearsal","text":"Put the red cube in the gray box","began":0.0,"seconds":0.0,"went_well":true},{"phase":"rehearsal","text":"Wave","began":0.0,"seconds":0.0,"went_well":true},{"phase":"plan","text":"Pick up the red cube, put the red cube in the gray box, then wave","began":0.0,"seconds":0.0,"went_well":true},{"phase":"verdict","text":"L1, allowed: pick up the red cube","began":0.0,"seconds":0.0,"went_well":true},{"phase":"verdict","text":"L1, allowed: put the red cube in the gray box","began":0.0,"seconds":0.0,"went_well":true},{"phase":"step","text":"Pick up the red cube","began":0.0,"seconds":0.9800000000000005,"went_well":true},{"phase":"step","text":"Put the red cube in the gray box","began":0.9800000000000005,"seconds":1.7800000000000016,"went_well":true},{"phase":"verdict","text":"L1, allowed: wave","began":2.760000000000002,"seconds":0.0,"went_well":true},{"phase":"step","text":"Wave","began":2.760000000000002,"seconds":3.2999999999999567,"went_well":true}]}');
CREATE INDEX messages_by_conversation ON messages (conversation, id);
CREATE INDEX open_traces ON traces (id) WHERE runner;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('traces',1);
COMMIT;
