"""Each person's say over their own words."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from bot.archive import erasure, export, people
from bot.archive.connection import Db
from bot.archive.view import View
from bot.commands.confirming import confirmation, split_confirm
from bot.commands.declaration import Access, Command, Form, Slot, Suggest
from bot.commands.mentions import user_id_in
from bot.commands.reply import Attachment, Reply, Visibility
from bot.commands.request import Request
from bot.commands.voices import ONESELF, find_author
from bot.commands.wording import counted
from bot.errors import Refusal
from bot.records import Person
from bot.text.display import shown_name


def _politely(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?:please,? )?(?:{words})(?:,? (?:please|pls|thanks))?[.!]*", re.IGNORECASE)


_ME = _politely("|".join(ONESELF))


async def erase(request: Request, job: Callable[[Db], int]) -> None:
    """When this returns, the words are in no cache and in no byte of the archive."""
    await request.archive.write(job)
    request.server.memory.quizzes.clear()
    await request.archive.scrub()


async def forget(request: Request) -> Reply:
    name, confirmed = split_confirm(request.text)
    if not name:
        raise Refusal(f"Say {request.typed('forget me')} to erase your own messages.")
    asker = request.asker.person
    own = bool(_ME.fullmatch(name)) or (asker.id is not None and user_id_in(name) == asker.id)
    person = asker if own else await _someone_else(request, name)
    if not confirmed:
        question = "This erases every message of yours that I hold on this server, for good, and stops logging you."
        return confirmation(
            request, question if own else await _question_about(request, person, name), f"forget {name}", "Erase"
        )
    await erase(request, partial(erasure.erase_person, key=people.key_of(person), now=request.sent_at, opt_out=own))
    # No count, as it would include channels that this audience cannot see.
    done = f"Your messages are erased, and I won't log you unless you say {request.typed('optin')}."
    return Reply(done if own else "Any messages I held of theirs are erased.", visibility=Visibility.DISCREET)


async def optout(request: Request) -> Reply:
    return await forget(replace(request, text="me confirm" if split_confirm(request.text)[1] else "me"))


async def _someone_else(request: Request, name: str) -> Person:
    if not request.asker.manager:
        raise Refusal(f"Erasing someone else needs Manage Server. For yourself, say {request.typed('forget me')}.")
    if "<@" in name and not user_id_in(name):
        raise Refusal("Name one person at a time, by mention or imported nick.")
    return await find_author(request, name.strip('"'))


async def _question_about(request: Request, person: Person, typed: str) -> str:
    def name_in(view: View) -> str:
        """As typed, unless this audience can already tell whose name that is."""
        evident = person.id and (user_id_in(typed) or person.id in [one.id for one in view.people_named(bare)])
        return f"<@{person.id}>" if evident else shown_name(bare, view.blocklist)

    bare = typed.strip('"').removeprefix("@")
    name = await request.read(name_in)
    return f"This erases every message by **{name}** that I hold on this server, for good. New ones are still logged."


async def switch_mimic(request: Request) -> Reply:
    off = "off" in request.text.lower()
    await request.archive.write(people.set_consent, people.key_of(request.asker.person), mimic_off=off)
    refused = f"I won't imitate you until you say {request.typed('mimic on')}. Nothing is erased."
    return Reply(refused if off else "You can be imitated again.", visibility=Visibility.DISCREET)


MIMIC_SWITCH = Form(_politely("(?:me )?(?:off|on)"), switch_mimic, Access.ESSENTIAL)


async def optin(request: Request) -> Reply:
    await request.archive.write(people.opt_in, people.key_of(request.asker.person), request.sent_at)
    return Reply(
        "You're in: from now on I'll log and remix what you say in the channels I learn. Anything of yours that I "
        "already hold can be remixed too, but I add nothing from a time when you were out. "
        f"{request.typed('forget me')} undoes it.",
        visibility=Visibility.DISCREET,
    )


async def mydata(request: Request) -> Reply:
    person = request.asker.person
    consent = await request.archive.read(people.consent, person)
    count, parts = await request.archive.read(export.personal_files, person)
    logged = consent.allows_use(request.archive.settings.opt_in)
    return Reply(
        f"I hold {count:,} of your messages on this server. You are {'' if logged else 'not '}being logged, "
        f"and imitations of you are {'off' if consent.mimic_off or not logged else 'allowed'}.",
        visibility=Visibility.PRIVATE,
        files=tuple(Attachment(name, partial(bytes, data)) for name, data in parts.items()),
    )


async def privacy(request: Request) -> Reply:
    config, typed = request.archive.config, request.typed
    who = f" by someone who has said {typed('optin')}" if request.archive.settings.opt_in else ""
    kept = (
        f"for {counted(config.retention_days, 'day')}" if config.retention_days else "until they are deleted or erased"
    )
    lines = [
        f"In channels that a manager has chosen, I store the text, author, channel and time of each message{who}, "
        f"and keep these {kept}. I store no DMs, attachments, or messages of bots and webhooks.",
        "I repeat text only where everyone present could already read it, or a manager has shared it, and "
        "never spoilers, links, addresses, phone numbers or keys.",
        f"A message you delete leaves my remixes at once and my disk within {erasure.SCRUB_WITHIN_HOURS} hours. "
        f"If I am removed, what I logged is erased after {counted(config.removal_grace_days, 'day')}.",
        f"{typed('mydata')} sends you your data, {typed('mimic off')} stops imitations of you, and "
        f"{typed('forget me')} erases your messages and stops logging you.",
    ]
    return Reply("\n".join(lines), note=config.privacy_url and f"The full policy: <{config.privacy_url}>")


COMMANDS = (
    Command(
        "forget",
        "Erase your messages and stop being logged",
        {
            "forget me": "Asks first; then erases your text and stops logging you",
            "forget @user": "For managers: erases one author, by mention or name",
            "forget nick:ada": "For managers: erases an imported nick, and not a member of the same name",
        },
        forget,
        Access.ESSENTIAL,
        slots=(Slot("user", "`me`; a manager may name someone else", True, suggest=Suggest.PEOPLE),),
        private=True,
    ),
    Command(
        "optout",
        "The same as forget me",
        {"optout": "Asks first; then erases your text and stops logging you"},
        optout,
        Access.ESSENTIAL,
        private=True,
    ),
    Command(
        "optin",
        "Agree to be logged and remixed",
        {"optin": "Also undoes an opt-out"},
        optin,
        Access.ESSENTIAL,
        private=True,
    ),
    Command(
        "mydata",
        "Get a copy of your messages",
        {"mydata": "Sent to you privately, as JSON Lines"},
        mydata,
        Access.ESSENTIAL,
        private=True,
    ),
    Command(
        "privacy",
        "What is kept, and what you can do about it",
        {"privacy": "In a few lines"},
        privacy,
        Access.ESSENTIAL,
    ),
)
