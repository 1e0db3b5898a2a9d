"""Each person's say over their own words."""

import re
from dataclasses import replace
from functools import partial

from bot.archive.db.connection import Db
from bot.archive.read.view import View
from bot.archive.read.withheld import Withheld
from bot.archive.tables import consents, people, quiz_guesses
from bot.archive.write import erasure, wiping
from bot.errors import Refusal
from bot.framework.arguments.splitting import ONESELF
from bot.framework.command import Command
from bot.framework.confirmation import ask_to_confirm
from bot.framework.declaration import Access, Parameter, Suggest
from bot.framework.formatting import format_count
from bot.framework.raw_archive import erase, get_archive
from bot.framework.reply import Attachment, Reply, Visibility
from bot.framework.request import Request
from bot.framework.resolve.authors import find_author
from bot.framework.resolve.names import NameIndex, fetch_nicknames, format_did_you_mean
from bot.framework.services.personal_files import pack_personal_files
from bot.framework.services.quiz_scores import format_score
from bot.records import Person
from bot.text.display import format_name
from bot.text.mentions import MentionKind, parse_id


def _compile_polite(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?:please,? )?(?:{words})(?:,? (?:please|pls|thanks))?[.!]*", re.IGNORECASE)


_ME = _compile_polite("|".join(ONESELF))
_NOBODY_VISIBLE = "I know nobody by that name in what may be quoted here. If I held messages under it, they are erased."


async def forget(request: Request) -> Reply:
    """Erase the asker's messages or, for a manager, someone else's, after asking."""
    name, confirmed = request.get("user"), request.invocation.confirmed
    if not name:
        raise Refusal(f"Say {request.format_command('forget me')} to erase your own messages.")
    asker = request.asker.person
    if _ME.fullmatch(name) or (asker.id is not None and parse_id(name, MentionKind.USER) == asker.id):
        return await optout(request)
    person = await _find_someone_else(request, name)
    visible_name = await request.look_up(lambda view: _name_if_visible(view, person, name))
    # Only a whole name or a first name erases. One that `mimic` would take loosely gets a hint.
    hint = "" if visible_name else await _suggest_full_name(request, name)
    if not confirmed:
        typed = await request.look_up(lambda view: format_name(name.strip('"').removeprefix("@"), view.blocklist))
        whom = visible_name or f"anyone who goes by **{typed}**"
        question = (
            f"This erases every message that I hold on this server by {whom}, for good. New ones are still logged."
        )
        # The button is tied to the member just named, whoever has that name by the time it is pressed.
        target = f"<@{person.id}>" if person.id and visible_name else name
        return replace(ask_to_confirm(request, question, "Erase", user=target), note=hint)

    def report(erased: int) -> Reply:
        # On Discord there is no count, as it would include channels that this audience cannot see.
        if not request.context.on_discord:
            if not erased and person.id is None:  # probably a slip, which a script has to notice
                raise Refusal(f"I held no messages of theirs. {hint or 'Check the name.'}")
            done = f"I have erased {format_count(erased, 'message')} of theirs."
        elif visible_name:
            done = f"Any messages I held by {visible_name} are erased."
        else:
            done = _NOBODY_VISIBLE
        return Reply(done, note=hint, visibility=Visibility.DISCREET)

    key = people.key_of(person)
    job = partial(erasure.erase_person, key=key, now_ms=request.sent_at_ms, opt_out=False)
    return await erase(request, job, Withheld(people=frozenset([key])), report)


async def optout(request: Request) -> Reply:
    """Erase the asker's messages and stop logging them, after asking."""
    if not request.invocation.confirmed:
        question = "This erases every message of yours that I hold on this server, for good, and stops logging you."
        return ask_to_confirm(request, question, "Erase")
    key = people.key_of(request.asker.person)

    def opt_out(db: Db) -> int:
        consents.note_names(db, request.asker.person)
        return erasure.erase_person(db, key, request.sent_at_ms, opt_out=True)

    done = f"Your messages are erased, and I won't log you unless you say {request.format_command('optin')}."
    reply = Reply(done, visibility=Visibility.DISCREET)
    return await erase(request, opt_out, Withheld(people=frozenset([key])), lambda _: reply)


async def _find_someone_else(request: Request, name: str) -> Person:
    if not request.asker.manager:
        raise Refusal(
            f"Erasing someone else needs Manage Server. For yourself, say {request.format_command('forget me')}."
        )
    if "<@" in name and not parse_id(name, MentionKind.USER):
        raise Refusal("Name one person at a time, by mention or imported nick.")
    return await find_author(request, name.strip('"'))


async def _suggest_full_name(request: Request, name: str) -> str:
    nicknames = await fetch_nicknames(request, name)

    def suggest(view: View) -> str:
        index = NameIndex(view, nicknames)
        found = index.match(name) or index.find_similar(name)
        return f"{format_did_you_mean(view, found)} Then mention them, or give the name in full." if found else ""

    return await request.look_up(suggest)


def _name_if_visible(view: View, person: Person, typed: str) -> str | None:
    """Name a person in full, if they were mentioned or this audience may read some of their text."""
    mention = f"<@{person.id}>" if person.id else ""
    if not view.has_text_by(person):
        return mention if parse_id(typed, MentionKind.USER) else None
    known = view.person(people.key_of(person)) or person
    return f"**{format_name(known.name, view.blocklist)}**" + (f" ({mention})" if mention else "")


async def switch_mimic(request: Request) -> Reply:
    off = request.get("state").lower() == "off"
    await get_archive(request).write(consents.note_names, request.asker.person)
    await get_archive(request).write(consents.set_consent, people.key_of(request.asker.person), mimic_off=off)
    refused = f"I won't imitate you until you say {request.format_command('mimic on')}. Nothing is erased."
    return Reply(refused if off else "You can be imitated again.", visibility=Visibility.DISCREET)


async def optin(request: Request) -> Reply:
    await get_archive(request).write(consents.opt_in, people.key_of(request.asker.person), request.sent_at_ms)
    return Reply(
        "You're in: from now on I'll log and remix what you say in the channels I learn. Anything of yours that I "
        "already hold can be remixed too, but I add nothing from a time when you were out. "
        f"{request.format_command('forget me')} undoes it.",
        visibility=Visibility.DISCREET,
    )


async def mydata(request: Request) -> Reply:
    """Send the asker their stored messages and choices, privately."""
    person = request.asker.person
    consent = await request.look_up(lambda view: view.consent(person))
    count, parts = await pack_personal_files(get_archive(request), person)
    logged = consent.allows_use(request.settings.opt_in)
    is_ignored = people.key_of(person) in request.settings.ignored_people
    in_quiz = ""
    if guesses := await get_archive(request).read(quiz_guesses.list_own, people.key_of(person)):
        parts["quiz-guesses.jsonl"] = b"".join(map(quiz_guesses.to_line, guesses))
        in_quiz = f" Your quiz score: {format_score(quiz_guesses.add_up(guess.correct for guess in guesses))}."
    return Reply(
        f"I hold {count:,} of your messages on this server. You are {'' if logged else 'not '}being logged, "
        f"and imitations of you are {'off' if consent.mimic_off or is_ignored or not logged else 'allowed'}.{in_quiz}",
        visibility=Visibility.PRIVATE,
        files=tuple(Attachment(name, partial(bytes, data)) for name, data in parts.items()),
    )


async def privacy(request: Request) -> Reply:
    """Say what this copy of the bot keeps, and for how long."""
    config, typed = request.config, request.format_command
    who = f" by someone who has said {typed('optin')}" if request.settings.opt_in else ""
    kept = (
        f"for {format_count(config.retention_days, 'day')}"
        if config.retention_days
        else "until they are deleted or erased"
    )
    lines = [
        f"In channels that a manager has chosen, I store the text, author, channel and time of each message{who}, "
        f"and keep these {kept}. I also keep quiz scores. I store no DMs, attachments, or messages of bots and "
        "webhooks.",
        "I repeat text only where everyone present could already read it, or a manager has shared it, and "
        "never spoilers, links, addresses, phone numbers or keys.",
        f"A message you delete leaves my remixes at once and my disk within {wiping.WIPE_WITHIN_HOURS} hours. "
        f"If I am removed, what I logged is erased after {format_count(config.removal_grace_days, 'day')}.",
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
        access=Access.ESSENTIAL,
        parameters=(Parameter("user", "`me`; a manager may name someone else", required=True, suggest=Suggest.PEOPLE),),
        private=True,
        takes_confirm=True,
    ),
    Command(
        "optout",
        "The same as forget me",
        {"optout": "Asks first; then erases your text and stops logging you"},
        optout,
        access=Access.ESSENTIAL,
        private=True,
        takes_confirm=True,
    ),
    Command(
        "mimic off",
        "Refuse or allow imitations of yourself",
        {},
        switch_mimic,
        access=Access.ESSENTIAL,
        pattern=_compile_polite("(?:me )?(?P<state>off|on)"),
    ),
    Command(
        "optin",
        "Agree to be logged and remixed",
        {"optin": "Also undoes an opt-out"},
        optin,
        access=Access.ESSENTIAL,
        private=True,
    ),
    Command(
        "mydata",
        "Get a copy of your messages",
        {"mydata": "Sent to you privately, as JSON Lines"},
        mydata,
        access=Access.ESSENTIAL,
        private=True,
    ),
    Command(
        "privacy",
        "What is kept, and what you can do about it",
        {"privacy": "In a few lines"},
        privacy,
        access=Access.ESSENTIAL,
    ),
)
