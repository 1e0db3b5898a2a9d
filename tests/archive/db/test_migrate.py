import pytest

from bot.archive.db import migrate
from bot.archive.upgrade import open_current
from bot.errors import ArchiveError
from tests.archive.events import apply, save
from tests.archive.on_disk import assert_whole, close_file, query, texts

FURTHER = """-- A comment; with a semicolon.
ALTER TABLE originals ADD COLUMN length INTEGER;
UPDATE originals SET length = length(edited_at || ';')
"""


@pytest.fixture
async def path(archive):
    await apply(archive, *(save(n, f"Message number{n} here") for n in range(300)))
    await close_file(archive)
    return archive.path


@pytest.fixture
def add_migration(monkeypatch):
    shipped = migrate.migrations()
    return lambda *scripts: monkeypatch.setattr(migrate, "migrations", lambda: [*shipped, *scripts])


def reopen(path):
    open_current(path, "").close()


async def test_a_further_migration_runs_once_on_a_filled_archive(path, add_migration):
    before = texts(path)
    add_migration(FURTHER)
    reopen(path)
    reopen(path)
    assert query(path, "SELECT count(*) FROM originals WHERE length = length(edited_at) + 1") == [(300,)]
    assert query(path, "PRAGMA user_version") == [(len(migrate.migrations()),)]
    assert texts(path) == before


async def test_a_failing_migration_takes_the_ones_before_it_back_too(path, add_migration):
    before = path.read_bytes()
    add_migration(FURTHER, "DELETE FROM originals;\nINSERT INTO nowhere VALUES (1);\n")
    with pytest.raises(Exception, match="nowhere"):
        reopen(path)
    assert path.read_bytes() == before


async def test_an_older_version_refuses_a_migrated_archive(path, add_migration):
    add_migration(FURTHER)
    reopen(path)
    add_migration()
    with pytest.raises(ArchiveError, match="newer version"):
        reopen(path)


async def test_a_change_of_tokeniser_derives_tokens_terms_and_totals_again(path):
    def derived():
        return [query(path, f"SELECT * FROM {table}") for table in ("messages", "terms_0", "channels", "authors")]

    before = derived()
    query(path, "UPDATE messages SET tokens = x'00000000'")
    query(path, "UPDATE authors SET tokens = 1")
    query(path, "INSERT INTO search_0 (rowid, terms) VALUES (999, 'stale')")
    query(path, "UPDATE meta SET value = 'older' WHERE name = 'text rules'")
    reopen(path)
    assert derived() == before
    assert_whole(path)
