import pytest
from msgspec.structs import replace

from bot.archive.read.view import View
from bot.archive.tables import people
from bot.records import Person


@pytest.mark.parametrize(("opt_in", "expected"), [(False, 3), (True, 1)])
async def test_counts_leave_out_text_that_may_not_be_used(operator, opt_in, expected):
    archive = operator.terminal.server.archive
    for author, lines in (("ada", ["one"]), ("bob", ["two", "three"]), ("eve", ["four", "five", "six", "seven"])):
        await operator.add(*lines, author=author)
    await archive.write(people.set_consent, people.key_of(Person("ada")), opted_in=1)
    await archive.write(people.set_consent, people.key_of(Person("eve")), banned=True)
    await archive.change_settings(lambda settings: replace(settings, opt_in=opt_in))
    counts = await archive.read(lambda db: View(db, lambda settings: lambda channel: True).count_by_channel())
    assert list(counts.values()) == [expected]
