import pytest

from bot.archive.db.connection import fetch_value
from bot.archive.tables import consents
from bot.records import Person
from tests.archive.events import apply, save


@pytest.mark.parametrize(("nick", "refused"), [("MEMBER1", True), ("Member1 Smith", True), ("member12", False)])
async def test_a_refusal_with_no_names_on_record_covers_nicks_once_its_member_speaks(archive, nick, refused):
    await archive.write(consents.set_consent, 1, opted_in=False)
    await apply(archive, save(1, "not stored"))
    assert await archive.read(fetch_value, "SELECT count(*) FROM authors") == 0
    assert (await archive.read(consents.get_consent, Person(nick))).refuses_imitation == refused
