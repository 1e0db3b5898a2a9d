-- Publication belongs to an import, an archive remembers enough to keep what was withdrawn from coming back, and text
-- is stored so that it can be wiped without rewriting the file. Times are Unix milliseconds.

-- A channel has one row for its unpublished text, which includes all that the bot logs, and one more for each
-- import that publishes some of it. A row is public only while that import is in `imports` and finished.
ALTER TABLE channels RENAME TO old_channels;
CREATE TABLE channels (
    id INTEGER PRIMARY KEY,
    discord_id INTEGER,
    parent_id INTEGER,                    -- Discord's ID of a thread's channel
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    published_by INTEGER,                 -- an import
    live INTEGER NOT NULL DEFAULT 0,      -- the bot has logged messages into this row
    messages INTEGER NOT NULL DEFAULT 0,  -- running totals, so that nothing has to count rows
    tokens INTEGER NOT NULL DEFAULT 0
);

-- Format 1 did not record who published text with a Discord channel ID, or from which server it came, so that
-- is closed. Other public text now belongs to the import that added it.
INSERT INTO channels
SELECT id, discord_id, parent_id, name, kind, NULL, live, messages, tokens FROM old_channels
WHERE discord_id IS NOT NULL OR NOT public;

CREATE TEMP TABLE public_rows AS
SELECT (SELECT max(id) FROM old_channels) + row_number() OVER () AS id, channel, import, name, kind,
    count(*) AS messages, sum(length(messages.tokens)) / 4 AS tokens
FROM old_channels CROSS JOIN messages ON channel = old_channels.id CROSS JOIN originals ON originals.id = messages.id
WHERE discord_id IS NULL AND public GROUP BY channel, import;

INSERT INTO channels SELECT id, NULL, NULL, name, kind, import, 0, messages, tokens FROM public_rows;

UPDATE messages SET channel = public_rows.id FROM originals, public_rows
WHERE originals.id = messages.id AND public_rows.channel = messages.channel AND public_rows.import IS originals.import;

DROP TABLE public_rows;
DROP TABLE old_channels;
CREATE INDEX channels_by_discord_id ON channels (discord_id) WHERE discord_id IS NOT NULL;
CREATE INDEX channels_by_name ON channels (name);

CREATE TABLE deleted_channels (
    discord_id INTEGER PRIMARY KEY,
    with_imports INTEGER NOT NULL         -- its imported text was erased too, as the bot saw it go
);
INSERT INTO deleted_channels SELECT -snowflake, 0 FROM tombstones WHERE snowflake < 0;
DELETE FROM tombstones WHERE snowflake < 0;

-- `tombstones` now holds messages alone. Those of format 1 have no channel.
ALTER TABLE tombstones ADD COLUMN channel_id INTEGER;

-- Texts that were deleted or edited away, to know their copies in an export without IDs; see duplicates.py.
CREATE TABLE withdrawn_texts (
    snowflake INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,
    person INTEGER NOT NULL,
    word_bits INTEGER NOT NULL,
    has_tags INTEGER NOT NULL,
    was_edited INTEGER NOT NULL,          -- it was not its message's first text
    replaced_at INTEGER NOT NULL,         -- the time of the edit that replaced it; 0 if there was none
    PRIMARY KEY (snowflake, word_bits)
) WITHOUT ROWID;

-- By their start, since an archive begun afresh uses the same numbers again.
CREATE TABLE undone_imports (started_at INTEGER PRIMARY KEY);

-- Digests of the names of members who refuse imitations, which then holds for imported nicks of those names too.
CREATE TABLE member_names (
    nick INTEGER NOT NULL,
    person INTEGER NOT NULL,
    PRIMARY KEY (nick, person)
) WITHOUT ROWID;

-- Erased messages that were dated after their erasure, and so are not covered by `consents.erased_at`.
CREATE TABLE erased_ahead (
    person INTEGER NOT NULL,
    sent_at INTEGER NOT NULL,
    PRIMARY KEY (person, sent_at)
) WITHOUT ROWID;

-- Format 1 moved `erased_at` up to such a message, which stopped its author from being logged until then.
INSERT INTO erased_ahead SELECT person, erased_at FROM consents WHERE erased_at > strftime('%s', 'now') * 1000 + 1000;
UPDATE consents SET erased_at = iif(opted_in > 1, opted_in, strftime('%s', 'now') * 1000)
WHERE person IN (SELECT person FROM erased_ahead);

-- `opted_in` becomes NULL until they choose, then true or false.
ALTER TABLE consents ADD COLUMN opted_in_at INTEGER;  -- they were out until then; NULL if they never were
UPDATE consents SET opted_in_at = opted_in, opted_in = 1 WHERE opted_in > 1;

-- `person` is only a key now: see people.py.
ALTER TABLE authors ADD COLUMN user_id INTEGER;       -- NULL for an imported nick
UPDATE authors SET user_id = person WHERE person > 0;
ALTER TABLE authors ADD COLUMN erased INTEGER NOT NULL DEFAULT 0;  -- its messages are out of use, and await the wipe
CREATE INDEX authors_erased ON authors (id) WHERE erased;

ALTER TABLE cursors RENAME pass_top TO scan_top;
ALTER TABLE cursors RENAME pass_before TO scan_before;

-- Each `!unlearn`, so that a restore can repeat it.
CREATE TABLE unlearned_channels (
    channel_key INTEGER NOT NULL,         -- see channels.py
    unlearned_at INTEGER NOT NULL,
    PRIMARY KEY (channel_key, unlearned_at)
) WITHOUT ROWID;

-- Three tables hold words: `messages`, `texts` and `token_blocks`. Their rows are only ever appended, or blanked to
-- NULL where they stand, for the reason that wiping.py gives. Row numbers are never used again.
ALTER TABLE messages RENAME TO old_messages;
ALTER TABLE originals RENAME TO old_originals;
DROP INDEX messages_by_channel;
DROP INDEX messages_by_author;
DROP TABLE search_terms;
DROP TABLE search;                        -- search.py now makes a table for each segment of rows

-- What a request reads by the ten thousand.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY,               -- dense: snowflakes here would quadruple the search index
    channel INTEGER,
    author INTEGER,
    sent_at INTEGER,
    tokens BLOB
);

CREATE TABLE texts (id INTEGER PRIMARY KEY, content TEXT);  -- as typed

-- The tokens of the most prolific authors again, side by side; see blocks.py.
CREATE TABLE token_blocks (
    id INTEGER PRIMARY KEY,
    author INTEGER,
    channel INTEGER,
    first_row INTEGER,
    last_row INTEGER,
    tokens BLOB
);
CREATE INDEX token_blocks_by_author ON token_blocks (author, last_row) WHERE author IS NOT NULL;

-- Where each stored message came from. An ID has no type, so that a number can be stored as one.
CREATE TABLE originals (
    id INTEGER PRIMARY KEY,               -- the same as in `messages` and `texts`
    snowflake INTEGER,                    -- Discord's ID for it
    source_id,                            -- its ID in an export, where it has no snowflake
    reply_to,                             -- the ID of the message in its channel that it replies to
    edited_at INTEGER NOT NULL,
    has_zone INTEGER NOT NULL,            -- its export named the time zone
    import INTEGER,
    live INTEGER NOT NULL                 -- Discord has shown it to the bot
);
CREATE INDEX originals_by_snowflake ON originals (snowflake) WHERE snowflake IS NOT NULL;
CREATE INDEX originals_by_reply ON originals (reply_to) WHERE reply_to IS NOT NULL;

INSERT INTO originals
SELECT id, iif(fingerprint > 0, position, NULL),
    iif(CAST(CAST(source_id AS INTEGER) AS TEXT) = source_id AND source_id >= '1', CAST(source_id AS INTEGER), source_id),
    NULL, edited_at, 0, import, live
FROM old_originals;
INSERT INTO texts SELECT id, content FROM old_originals;
DROP TABLE old_originals;
INSERT INTO messages SELECT * FROM old_messages;
DROP TABLE old_messages;

-- Only now, as filling them row by row would write each page many times.
CREATE INDEX messages_by_channel ON messages (channel, sent_at) WHERE channel IS NOT NULL;
CREATE INDEX messages_by_author ON messages (author, id, channel) WHERE author IS NOT NULL;

-- The time of the channel's latest message without a snowflake. After that there are no copies to look for.
ALTER TABLE channels ADD COLUMN copies_until INTEGER NOT NULL DEFAULT 0;
UPDATE channels SET copies_until = latest FROM (
    SELECT channel, max(sent_at) AS latest FROM messages CROSS JOIN originals USING (id)
    WHERE snowflake IS NULL AND channel IS NOT NULL GROUP BY channel
) WHERE id = channel;

-- The segments from which messages have been removed since the last wipe.
CREATE TABLE unwiped (
    segment INTEGER PRIMARY KEY,
    since INTEGER NOT NULL,
    urgent INTEGER NOT NULL,              -- someone asked for the erasure, so it cannot wait for the routine wipe
    indexed_again INTEGER NOT NULL DEFAULT 0
);
INSERT INTO unwiped SELECT 0, 0, 1, 0 FROM meta WHERE name = 'unscrubbed since' AND value IS NOT NULL;
DELETE FROM meta WHERE name IN ('unscrubbed since', 'text rules');  -- without its rules, all is tokenised again

-- The runs of tokens that the latest replies were made of, which the next ones avoid.
CREATE TABLE used_spans (id INTEGER PRIMARY KEY, message INTEGER NOT NULL, start INTEGER NOT NULL, stop INTEGER NOT NULL);

-- Each guess in a finished quiz round. Scores are added up from these, over the channels that an audience may read.
CREATE TABLE quiz_guesses (
    person INTEGER NOT NULL,
    channel_id INTEGER NOT NULL,          -- Discord's; 0 for the terminal
    guessed_at INTEGER NOT NULL,
    correct INTEGER NOT NULL
);
CREATE INDEX quiz_guesses_by_person ON quiz_guesses (person, guessed_at, channel_id, correct);

-- Where the stretches of the latest posted remixes came from.
CREATE TABLE post_sources (
    id INTEGER PRIMARY KEY,
    post INTEGER NOT NULL,                -- Discord's ID of the bot's message
    imitation INTEGER NOT NULL,
    message INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL
);
CREATE INDEX post_sources_by_post ON post_sources (post);

-- The messages that start with one of the settings' `ignored_starts`.
CREATE TABLE ignored_messages (id INTEGER PRIMARY KEY);
