CREATE TABLE trees (id INTEGER PRIMARY KEY, root TEXT UNIQUE, shape INTEGER, layout TEXT, watched TEXT, stamps BLOB);
CREATE TABLE outlines (blob BLOB, language TEXT, outline TEXT, mentions TEXT, UNIQUE (blob, language));
CREATE TABLE files (tree INTEGER, path TEXT, blob BLOB, stamp INTEGER, linked INTEGER, PRIMARY KEY (tree, path))
    WITHOUT ROWID;
CREATE TABLE definitions (tree INTEGER, path TEXT, name TEXT, owner TEXT, kind TEXT, line INTEGER, signature TEXT);
CREATE INDEX definitions_by_name ON definitions (tree, name);
CREATE INDEX definitions_by_path ON definitions (tree, path);
CREATE TABLE links (tree INTEGER, source TEXT, target TEXT, line INTEGER, uses TEXT);
CREATE INDEX links_by_source ON links (tree, source);
CREATE INDEX links_by_target ON links (tree, target, source, line);
