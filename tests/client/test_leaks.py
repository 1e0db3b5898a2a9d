"""The audience rule, end to end.

Every secret has a topic, an author and a channel name with the letters TELLTALE in them, which no public
word has. So even an invented name or half a word gives a leak away.
"""

import pytest
from simcord.backend import serializers

from bot.archive.importing import import_messages
from bot.commands.catalogue import COMMANDS
from bot.framework.arguments.parsing import parse_line
from bot.framework.declaration import Access, list_top_level
from bot.records import ChannelKind, Message
from tests.client.simulated import Server, as_typed, sentences

TELLTALE = "zq"


@pytest.fixture(autouse=True)
def _legible_plots(monkeypatch):
    """A plot becomes the names that would be drawn in it."""
    for drawing in ("whonext.draw_heat_map", "words.draw_cloud", "trend.draw_timeline"):
        monkeypatch.setattr(f"bot.commands.play.{drawing}", lambda texts, *_: repr(texts).encode())


def secret_lines(topic):
    """Some also have the public topic, so that asking about it would find them."""
    return sentences(topic) + sentences(f"kettle {topic}")


async def confide(server, place, topic, *roles):
    """Ada, who does the asking, and someone who speaks nowhere else, talk in a place that is learned."""
    author = server.member(f"{topic}ina", *roles)
    server.fill(place, author, secret_lines(topic))
    server.fill(place, server.ada, secret_lines(topic))
    server.fill(server.general, server.bob, sentences(place.mention, 4), live=True)
    await server.manage("!learn here", place)
    assert TELLTALE in (await server.say(server.ada, "!mimic me about " + topic, place)).text
    return author


async def hide_secrets(server):
    """Returns the staff channel and its author."""
    staff, muted = server.role("Staff"), server.role("Muted")
    for member in (server.ada, server.manager):
        server.backend.add_member_role(server.guild.id, member.id, staff.id)
    office = server.channel("zqoffice", only=staff)
    author = await confide(server, office, "zqstaff", staff)
    await confide(server, server.thread(office, "zqminutes"), "zqthread", staff)
    closed = server.thread(server.general, "zqaside", private=True)
    await confide(server, closed, "zqprivate")
    server.close_thread(closed)
    await confide(server, server.thread(server.general, "zqticket", private=True), "zqinvited")
    for name, target, permission in (
        ("zqrole", muted, "view_channel"),
        ("zqmember", server.bob, "view_channel"),
        ("zqhistory", muted, "read_message_history"),
        ("zqlocked", None, None),
        ("zqhidden", server.bot, "view_channel"),
    ):
        channel = server.channel(f"{name}room")
        await confide(server, channel, name)
        if target:
            server.overwrite(channel, target, **{permission: False})
        else:
            server.restrict(channel, staff)
    adult = server.channel("zqadultroom")
    await confide(server, adult, "zqadult")
    payload = serializers.channel_payload(server.backend, server.backend.get_channel(adult.id))
    server.backend.emit("CHANNEL_UPDATE", payload | {"nsfw": True})
    elsewhere = Server(server.env)
    await confide(elsewhere, elsewhere.channel("zqabroad"), "zqforeign")
    await bring_in(server, "zqimported", public=False)
    return office, author


async def bring_in(server, topic, public):
    messages = [
        Message(channel=f"{topic} {kind}", author=f"{topic}ina", content=line, kind=kind)
        for kind in (ChannelKind.CHAT, ChannelKind.DOCUMENT)
        for line in secret_lines(topic)
    ]
    await import_messages(server.archive, messages, "old logs", public=public)


def invocations(command, probes, options):
    """Its examples; then each probe in each of its fields, and each of the options that it takes."""
    plain = {
        parameter.name: "ada bob" if parameter.name == "users" else "me"
        for parameter in command.parameters
        if parameter.required
    }
    lines = [command.name, as_typed(command, plain), *command.usage]
    lines += [as_typed(command, plain | {one.name: probe}) for one in command.parameters for probe in probes]
    lines += [as_typed(command, plain | {name: value}) for name, value in options]
    # `mimic off` would silence the very commands under test.
    return [line for line in dict.fromkeys(lines) if COMMANDS[parse_line(line, COMMANDS).name].access is command.access]


def everything_in(server, answer):
    files = [f"{name} {data.decode()}" for name, data in server.files(answer).items()]
    return "\n".join([answer.text, *answer.buttons, *files]).lower()


async def leaks(server, commands, probes, options=()):
    found = []
    for command in commands:
        asker = server.manager if command.access is Access.MANAGER else server.ada
        for line in invocations(command, probes, options):
            answer = await server.say(asker, f"{server.mention} {line}")  # `set` changes the prefix
            assert answer, f"no reply to {line}"
            shown = everything_in(server, answer)
            if answer.is_remix:
                shown += everything_in(server, await server.say(asker, "!sources"))
            if command.access is Access.MANAGER:  # these may repeat what the manager has just typed
                shown = shown.replace(next((probe for probe in probes if probe in line), "\0").strip("[]#"), "")
            if TELLTALE in shown:
                found.append((line, shown))
        required = {parameter.name: "me" for parameter in command.parameters if parameter.required}
        for parameter in (parameter for parameter in command.parameters if parameter.suggest):
            others = {name: value for name, value in required.items() if name != parameter.name}
            for typed in ("", "z", "[z"):
                offered = await server.suggestions(asker, command.name, parameter.name, typed, **others)
                found += [(f"/{command.name} {parameter.name}", label) for label in offered if TELLTALE in label]
    return found


async def test_no_command_gives_a_secret_away(server):
    office, author = await hide_secrets(server)
    probes = ["kettle", "zqstaff", "[zqminutes]", office.mention, author.mention]
    options = [("from", author.mention), ("in", office.mention), ("start", "zqstaff"), ("unit", "letter")]
    # Managers' commands come last, since they change the settings.
    ordered = sorted(list_top_level(COMMANDS), key=lambda command: command.access is Access.MANAGER)
    assert await leaks(server, ordered, probes, options) == []


async def test_the_search_for_leaks_finds_text_that_has_been_published(server):
    await bring_in(server, "zqimported", public=True)
    commands = [COMMANDS[name] for name in ("tellme", "odds", "status")]
    found = {line.split()[0] for line, _ in await leaks(server, commands, ["kettle", "zqimported"])}
    assert found == {"tellme", "/tellme", "odds", "status"}


async def test_what_is_hidden_gets_the_same_reply_as_what_is_unknown(server):
    await hide_secrets(server)
    topics = ["staff", "thread", "private", "invited", "role", "member", "history", "locked", "hidden", "adult"]
    hidden = {
        "!tellme about {}": [f"zq{topic}" for topic in (*topics, "foreign", "imported")] + ["zqstaf"],
        "!tellme about [{}]": ["zqminutes", "zqoffice", "zqimported document"],
        "!mimic {}": ["zqstaffina", "zqimportedina"],
        "!mimic me about {}": ["zqstaff"],
        "!odds {}": ["zqstaff"],
        "!trend {}": ["zqstaff"],
        "!words {}": ["zqstaffina"],
        "!words #{}": ["zqoffice"],
        "!ramble in:{}": ["#zqoffice", "zqminutes"],
        "!ramble start:{}": ["zqstaff"],
        "!names from [{}]": ["zqminutes"],
    }
    for form, secrets in hidden.items():
        unknown = await server.say(server.ada, form.format("zqnothing"))
        assert not unknown.is_remix
        for secret in secrets:
            assert (await server.say(server.ada, form.format(secret))).text == unknown.text, form.format(secret)


async def test_channels_behind_a_verified_role_still_mix(server):
    verified = server.role("Verified")
    lounge = server.channel("lounge", only=verified)
    server.restrict(server.general, verified)
    for member in (server.ada, server.manager):
        server.backend.add_member_role(server.guild.id, member.id, verified.id)
    await server.manage("!learn all @Verified")
    assert "kettle" in (await server.say(server.ada, "!tellme about kettle", lounge)).text
    assert not (await server.say(server.ada, "!tellme about kettle", server.channel("welcome"))).is_remix


async def test_status_gives_its_reasons_to_a_manager_alone(server):
    room = server.channel("zqroom")
    await confide(server, room, "zqtopic")
    server.overwrite(room, server.role("Muted"), view_channel=False)
    for asker in (server.ada, server.manager):
        public = (await server.say(asker, "!status")).text
        assert "#general" in public
        assert TELLTALE not in public
        assert "Muted" not in public
    assert not server.dms(server.ada)
    assert "#zqroom: a member with the role **Muted**" in server.dms(server.manager).text
    summary, reasons = await server.slash(server.manager, "status")
    assert ("Muted" in summary.content, summary.is_ephemeral) == (False, False)
    assert ("Muted" in reasons.content, reasons.is_ephemeral) == (True, True)


async def test_share_and_unshare(server):
    staff = server.role("Staff")
    office, lobby = server.channel("office", only=staff), server.channel("lobby")
    await server.env.settle()
    assert not (await server.manage(f"!share {office.mention}")).buttons  # she cannot read it yet
    for member in (server.ada, server.manager):
        server.backend.add_member_role(server.guild.id, member.id, staff.id)
    await confide(server, office, "zqstaff", staff)

    async def is_quoted(channel):
        return (await server.say(server.bob, "!tellme about zqstaff", channel)).is_remix

    question = await server.manage(f"!share {office.mention} with {server.general.mention}")
    assert not await is_quoted(server.general)
    await server.press(server.manager, question, "Share")
    assert await is_quoted(server.general)
    assert not await is_quoted(lobby)
    assert await is_quoted(server.general)
    await server.manage(f"!unshare {office.mention}")
    assert TELLTALE not in (await server.say(server.bob, "!sources")).text
    assert not await is_quoted(server.general)


async def test_talk_takes_no_answer_from_a_hidden_channel(server):
    staff = server.role("Staff")
    for member in (server.ada, server.bob, server.manager):
        server.backend.add_member_role(server.guild.id, member.id, staff.id)
    office = server.channel("office", only=staff)
    await server.manage("!learn here", office)
    await server.say(server.ada, "onko sauna valmis?", office)
    await server.say(server.bob, "zqkuuma", office)
    assert TELLTALE not in (await server.say(server.ada, f"{server.mention} onko sauna valmis?")).text
    assert TELLTALE in (await server.say(server.ada, f"{server.mention} onko sauna valmis?", office)).text
