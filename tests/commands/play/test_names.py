import re

from bot.archive.importing import import_messages
from bot.importers import Reading, ReadOptions
from tests.commands.reading import stored, words
from tests.support.shared_data import DATA, needs_shared_data


def check(text, known, count):
    def runs(names):
        return {run for name in names for run in re.findall("[aeiouy]+|[^aeiouy]+", name)}

    made = text.lower().splitlines()
    assert len(made) == len(set(made)) == count
    assert not set(made) & set(known)
    assert all(name.isalpha() and 4 <= len(name) <= 14 for name in made)
    assert runs(made) <= runs(known)


@needs_shared_data
async def test_medicines_are_new_distinct_and_pronounceable(operator):
    path = DATA / "text" / "drug-names.txt"
    await import_messages(operator.archive, Reading([path], ReadOptions()), "test")
    for text in await operator.many("!names from [drug-names] count:100", 2):
        check(text, words(path.read_text()), 100)


async def test_a_list_gives_ten_by_default(demo):
    potions = words(" ".join(message.content for message in await stored(demo) if message.channel == "potions"))
    check(await demo.ask("!names from [Potions] seed:1"), potions, 10)
    check(await demo.ask("!names potions count:3 seed:1"), potions, 3)
    assert "no word list" in await demo.refused("!names from [spells]")


async def test_without_a_list_the_members_names_or_the_selected_words_are_used(demo):
    members = ["mabel", "dex", "juniper", "otto", "priya", "wren"]
    few = await demo.say("!names count:100 seed:1")
    count = len(few.text.splitlines())
    check(few.text, members, count)
    assert count == 100 or f"{count} new name" in few.note
    ottos = words(" ".join(message.content for message in await stored(demo) if message.author == "otto"))
    check(await demo.ask("!names from:otto count:30 seed:1"), ottos, 30)


async def test_a_blocked_name_is_not_invented(demo):
    first = (await demo.ask("!names from [potions] seed:1")).splitlines()[0]
    await demo.ask(f"!block {first}")
    assert first not in (await demo.ask("!names from [potions] seed:1")).splitlines()
