"""The tables of the library's file, as the migrations that build them.

docs/reference/formats.md describes the format. A change to it needs a new migration, and a
released migration never changes.
"""

#: This number spells "kbtz" in the file's header.
APPLICATION_ID = 0x6B62747A
_VERSION_1 = f"""
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, identity TEXT, name TEXT,
    added TEXT NOT NULL, summary TEXT NOT NULL, body TEXT NOT NULL, UNIQUE (kind, identity));
CREATE INDEX by_kind ON entries (kind, id);
CREATE VIRTUAL TABLE words USING fts5 (kind, text, prefix = '1 2 3 4 5 6 7 8', detail = column);
CREATE TABLE members (
    import INTEGER REFERENCES entries ON DELETE CASCADE,
    game INTEGER REFERENCES entries ON DELETE CASCADE,
    kind TEXT NOT NULL, size INTEGER, black TEXT NOT NULL, white TEXT NOT NULL, date TEXT,
    key TEXT, PRIMARY KEY (import, game)) WITHOUT ROWID;
CREATE INDEX by_game ON members (game);
CREATE TABLE steps (
    job INTEGER REFERENCES entries ON DELETE CASCADE, name TEXT, value TEXT NOT NULL,
    PRIMARY KEY (job, name));
CREATE TABLE cards (
    puzzle INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, player TEXT NOT NULL,
    due TEXT, card TEXT);
CREATE TABLE attempts (
    puzzle INTEGER REFERENCES entries ON DELETE CASCADE, number INTEGER, at TEXT NOT NULL,
    moves TEXT NOT NULL, is_solved INTEGER NOT NULL, PRIMARY KEY (puzzle, number));
PRAGMA application_id = {APPLICATION_ID}
"""
#: Version 1 kept a game's time of day only among its tags.
_VERSION_2 = """
CREATE TABLE trash (
    entry INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE, deleted TEXT NOT NULL);
ALTER TABLE members ADD COLUMN time TEXT;
ALTER TABLE members ADD COLUMN place INTEGER NOT NULL DEFAULT 0;
UPDATE members SET time = (
    SELECT time(substr(coalesce(
        json_extract(body, '$.record.tags.Time'), json_extract(body, '$.record.tags.UTCTime'),
        json_extract(body, '$.record.tags.StartTime'), json_extract(body, '$.record.tags.EndTime')
    ), 1, 8)) FROM entries WHERE id = game AND json_valid(CAST(body AS TEXT)))
    WHERE length(date) = 10;
CREATE INDEX by_place ON members (import, place)
"""
#: Version 2 named a review's game only in the job's request.
_VERSION_3 = """
CREATE TABLE reviews (
    job INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    game INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE);
CREATE INDEX by_reviewed_game ON reviews (game);
INSERT INTO reviews SELECT job.id, game.id FROM entries job JOIN entries game
    ON game.id = iif(
        json_valid(CAST(job.body AS TEXT)), json_extract(job.body, '$.request.entry'), 0)
    WHERE job.kind = 'review'
"""
#: Each migration takes a file to the next version. The first one sets up an empty file.
MIGRATIONS = (_VERSION_1, _VERSION_2, _VERSION_3)
VERSION = len(MIGRATIONS)
#: The search index of a file that is older than this version lacks some words, and is rebuilt.
INDEX_VERSION = 3
