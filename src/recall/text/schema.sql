CREATE TABLE postings (term TEXT, block INTEGER, documents INTEGER, data BLOB, UNIQUE (term, block));
CREATE TABLE totals (documents INTEGER NOT NULL, length INTEGER NOT NULL, last INTEGER NOT NULL);
INSERT INTO totals VALUES (0, 0, 0);
