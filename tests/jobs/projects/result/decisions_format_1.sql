BEGIN TRANSACTION;
CREATE TABLE changes (
        entry INTEGER NOT NULL, position INTEGER NOT NULL, records BLOB NOT NULL,
        is_bitmap INTEGER NOT NULL, outputs TEXT NOT NULL, output_of_record BLOB,
        PRIMARY KEY (entry, position)
    );
INSERT INTO "changes" VALUES(1,1,X'F4',1,'[["TN", null], [null, null]]',X'0000000000000000000000000100000000000000');
INSERT INTO "changes" VALUES(2,1,X'A0',1,'[[null, null]]',NULL);
INSERT INTO "changes" VALUES(3,1,X'10',1,'[["Qu\u00e9bec", null]]',NULL);
INSERT INTO "changes" VALUES(4,1,X'04',1,'[[null, null]]',NULL);
CREATE TABLE entries (
        id INTEGER PRIMARY KEY, table_hash TEXT NOT NULL, author TEXT NOT NULL, at TEXT NOT NULL,
        action TEXT, undoes INTEGER
    );
INSERT INTO "entries" VALUES(1,'ddfeee8a7771db0ebd3ad5b8c18f9e1ff55dfb3939631718e18f29d31163d9a4','ann','2026-12-31T19:49:14.075753+00:00','approve',NULL);
INSERT INTO "entries" VALUES(2,'ddfeee8a7771db0ebd3ad5b8c18f9e1ff55dfb3939631718e18f29d31163d9a4','ann','2026-12-31T19:49:14.096962+00:00','keep',NULL);
INSERT INTO "entries" VALUES(3,'ddfeee8a7771db0ebd3ad5b8c18f9e1ff55dfb3939631718e18f29d31163d9a4','bob','2026-12-31T19:49:14.122409+00:00','retype',NULL);
INSERT INTO "entries" VALUES(4,'ddfeee8a7771db0ebd3ad5b8c18f9e1ff55dfb3939631718e18f29d31163d9a4','ann','2026-12-31T19:49:14.132461+00:00','invalid',NULL);
INSERT INTO "entries" VALUES(5,'ddfeee8a7771db0ebd3ad5b8c18f9e1ff55dfb3939631718e18f29d31163d9a4','ann','2026-12-31T19:49:14.149749+00:00',NULL,4);
COMMIT;
PRAGMA user_version = 1;
