-- Publication belongs to an import, and an archive remembers enough to keep what was withdrawn from coming back.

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

-- The ID of the message that this one replies to, in the same channel. That one need not be stored.
ALTER TABLE originals ADD COLUMN reply_to;
CREATE INDEX originals_by_reply ON originals (reply_to) WHERE reply_to IS NOT NULL;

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
