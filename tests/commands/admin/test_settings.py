import pytest

from bot.commands.admin.settings import SETTINGS


async def test_every_setting_is_shown_and_kept(guild):
    changes = {
        "cooldown": ("2m", "120 s"),
        "chaos": ("4", "4"),
        "prefix": ("rb.", "rb."),
        "timezone": ("europe/berlin", "Europe/Berlin"),
        "consent": ("OPT-IN?", "opt-in"),
        "persona": ("yes", "on"),
        "departed": ("on", "on"),
        "slurs": ("allow", "allow"),
        "channels": ("#general, <#12>", "<#11>, <#12>"),
        "roles": ("@staff", "<@&2>"),
        "commands": ("!tellme mimic", "mimic, tellme"),
    }
    assert changes.keys() == SETTINGS.keys()
    for name, (typed, _) in changes.items():
        assert (await guild.say(f"set {name} {typed}")).ok, name
    shown = (await guild.say("set")).text
    assert all(f"**{name}**: {value} —" in shown for name, (_, value) in changes.items())


@pytest.mark.parametrize(("prefix", "typed"), [("?", "?help"), ("r?", "r?help"), ("none", "/help")])
async def test_replies_speak_in_the_servers_prefix(operator, prefix, typed):
    await operator.ask(f"!set prefix {prefix}")
    assert f"`{typed} options`" in (await operator.say(typed)).note


async def test_a_wrong_value_changes_nothing(guild):
    before = guild.archive.settings
    for line, advice in {
        "set colour red": "The settings are",
        "set prefix a b": "without spaces",
        "set time zone Berlin": "Europe/Berlin",
        "set consent maybe": "`opt-out` or `opt-in`",
        "set commands learn": "always available",
        "set commands none": "Choose from",
        "set roles nobody": "can't find that role",
        "set channels #nowhere": "can't find",
    }.items():
        reply = await guild.say(line)
        assert not reply.ok and advice in reply.text, line
    assert guild.archive.settings == before


@pytest.mark.parametrize(
    ("confinement", "reason"),
    [("channels #rambles", "<#12>"), ("roles Staff", "<@&2>"), ("commands tellme", "switched off")],
)
async def test_confinement_spares_consent_and_help(guild, confinement, reason):
    await guild.say(f"set {confinement}")
    member = {"manager": False, "staff": False}
    for line in ("mimic me", "ramble", "quiz 1", "sources"):
        assert reason in (await guild.say(line, **member)).text, line
    for line in ("mimic off", "mimic on", "optin", "mydata", "forget me", "privacy", "status", "help"):
        assert (await guild.say(line, **member)).ok, line
    await guild.say(f"set {confinement.split()[0]} all")
    assert reason not in (await guild.say("ramble", **member)).text
