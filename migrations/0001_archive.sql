-- One server's history. Times are Unix milliseconds.

CREATE TABLE meta (name TEXT PRIMARY KEY, value) WITHOUT ROWID;

CREATE TABLE channels (
    id INTEGER PRIMARY KEY,
    discord_id INTEGER UNIQUE,
    parent_id INTEGER,                    -- Discord's ID of a thread's channel
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    public INTEGER NOT NULL DEFAULT 0,    -- imported with --public
    live INTEGER NOT NULL DEFAULT 0,      -- seen on Discord, whose permissions then outrank `public`
    messages INTEGER NOT NULL DEFAULT 0,  -- running totals, so that nothing has to count rows
    tokens INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX channels_by_name ON channels (name);

-- One row for each name that a person has written under.
CREATE TABLE authors (
    id INTEGER PRIMARY KEY,
    person INTEGER NOT NULL,              -- a Discord user ID, or the negative digest of an imported nick
    name TEXT NOT NULL,
    folded TEXT NOT NULL,
    handle TEXT,
    messages INTEGER NOT NULL DEFAULT 0,
    tokens INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX authors_by_person ON authors (person);
CREATE INDEX authors_by_name ON authors (folded);
CREATE INDEX authors_by_handle ON authors (handle) WHERE handle IS NOT NULL;

-- What a request reads by the hundred thousand. It is kept narrow; the text is in `originals`.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY,               -- dense: snowflakes here would quadruple the search index
    channel INTEGER NOT NULL,
    author INTEGER NOT NULL,
    sent_at INTEGER NOT NULL,
    tokens BLOB NOT NULL
);
CREATE INDEX messages_by_channel ON messages (channel, sent_at);
-- Covering, so that one author's tokens are one sequential read.
CREATE INDEX messages_by_author ON messages (author, id, channel, sent_at, tokens);

CREATE TABLE originals (
    id INTEGER PRIMARY KEY,               -- the same as in `messages`
    -- Identity. From Discord: the snowflake and the channel's ID. From elsewhere: the time and a negative
    -- digest. Either way the index grows at one end.
    position INTEGER NOT NULL,
    fingerprint INTEGER NOT NULL,
    source_id TEXT,                       -- where it is not the snowflake in `position`
    content TEXT NOT NULL,                -- as typed
    edited_at INTEGER NOT NULL DEFAULT 0,
    import INTEGER,
    live INTEGER NOT NULL DEFAULT 0,      -- Discord has shown it to the bot
    UNIQUE (position, fingerprint)
);

-- The bot supplies folded terms, separated by spaces.
CREATE VIRTUAL TABLE search USING fts5(terms, content='', detail=none, columnsize=0, tokenize=ascii);
CREATE VIRTUAL TABLE search_terms USING fts5vocab(search, row);

-- What a late event, a backfill or an import must not bring back: messages, and channels as negative IDs.
CREATE TABLE tombstones (snowflake INTEGER PRIMARY KEY);

CREATE TABLE consents (
    person INTEGER PRIMARY KEY,
    opted_in INTEGER,                     -- NULL until they choose, 0 for no, else the time from which it holds
    erased_at INTEGER,                    -- nothing they sent up to then is stored again
    mimic_off INTEGER NOT NULL DEFAULT 0,
    banned INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE aliases (nick INTEGER PRIMARY KEY, person INTEGER NOT NULL);

CREATE TABLE imports (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    started_at INTEGER NOT NULL,
    source TEXT NOT NULL,
    added INTEGER                         -- NULL until it has finished
);

CREATE TABLE schedules (id INTEGER PRIMARY KEY AUTOINCREMENT, schedule TEXT NOT NULL);

-- How far each channel's history has been read; see archive/cursors.py.
CREATE TABLE cursors (
    channel_id INTEGER PRIMARY KEY,
    parent_id INTEGER,
    complete_to INTEGER NOT NULL DEFAULT 0,
    pass_top INTEGER,
    pass_before INTEGER,
    sweep_before INTEGER
);
