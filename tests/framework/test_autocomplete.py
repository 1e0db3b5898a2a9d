from bot.commands.catalogue import COMMANDS
from bot.framework.arguments.parsing import Invocation
from bot.framework.autocomplete import suggest
from bot.framework.request import Asker, Request
from bot.records import Person


async def offered(operator, command, typed):
    request = Request(
        operator.terminal.guild, operator.terminal.context, Asker(Person("someone")), Invocation("mimic"), 0
    )
    return list(await suggest(request, COMMANDS[command].parameters[0], typed))


async def test_people_titles_and_commands_are_completed(demo):
    assert await offered(demo, "mimic", "m") == ["me", "mabel"]
    assert await offered(demo, "tellme", "goose") == ["goose", "[The Goose]"]
    assert await offered(demo, "help", "sch") == ["schedule", "schedules"]
    assert len(await offered(demo, "help", "")) == 25


async def test_nothing_refused_or_blocked_is_offered(demo):
    await demo.terminal.speak_as("mabel")
    await demo.ask("!mimic off")
    await demo.ask("!block goose")
    assert await offered(demo, "mimic", "ma") == []
    assert await offered(demo, "tellme", "[the goo") == []
