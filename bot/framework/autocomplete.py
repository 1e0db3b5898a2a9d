"""Autocomplete for slash commands. It offers only what the channel's audience may see."""

from functools import partial

from bot.archive.read.view import View
from bot.archive.tables.channels import is_writeup
from bot.archive.tables.people import key_of
from bot.framework.declaration import Access, Parameter, Suggest, list_top_level
from bot.framework.request import Request
from bot.framework.resolve.names import Fit, NameIndex, fetch_nicknames, list_most_active
from bot.framework.resolve.subjects import why_not_imitate
from bot.text.filters.secrets import is_secret_name
from bot.text.tokens import fold

_MOST = 25
_LONGEST = 100


async def suggest(request: Request, parameter: Parameter, typed: str) -> dict[str, str]:
    """Suggest values for a field, by their labels."""
    if isinstance(parameter.suggest, tuple) or parameter.suggest is Suggest.COMMANDS:
        known = (
            parameter.suggest
            if isinstance(parameter.suggest, tuple)
            else [command.name for command in list_top_level(request.commands)]
        )
        return dict([(word, word) for word in known if word.startswith(typed.lower())][:_MOST])

    find = partial(_suggest_titles, typed=typed)
    if parameter.suggest is Suggest.PEOPLE:
        active = await request.look_up(list_most_active)
        # Discord is not asked for what was typed: at each key, that would soon limit the gateway.
        nicknames = await fetch_nicknames(request, "", active)
        find = partial(
            _suggest_people, request=request, parameter=parameter, active=active, nicknames=nicknames, typed=typed
        )

    def from_history(view: View) -> dict[str, str]:
        found = find(view)
        safe = [label for label in found if not (is_secret_name(label) or view.blocklist.blocks(label))]
        return {label: found[label] for label in safe[:_MOST] if 0 < len(label.strip()) <= _LONGEST}

    return await request.look_up(from_history)


def _suggest_people(
    view: View, request: Request, parameter: Parameter, active: list[int], nicknames: dict[int, str], typed: str
) -> dict[str, str]:
    """Suggest the parameter's own words, and then people: those whom the last name fits best, the most active first."""
    earlier, typed = _split_off_last_name(typed) if parameter.name == "users" else ("", typed)
    activity = {key: rank for rank, key in enumerate(active)}
    starting = map(key_of, view.people_starting(typed.removeprefix("@"), _MOST))
    index = NameIndex(view, nicknames, among=[*activity, *starting, *nicknames])
    fits = index.rate(typed) if typed.strip("@ ") else dict.fromkeys(activity, Fit.WHOLE)
    if not fits:
        index = NameIndex(view, nicknames)
        fits = index.rate(typed)
    ranked = sorted(fits, key=lambda key: (fits[key], activity.get(key, len(activity))))
    words = [word for word in ("me", *parameter.words) if word.startswith(typed.lower()) and (typed or word == "me")]
    found = {earlier + word: earlier + word for word in words}
    imitates = request.commands[request.invocation.name].access is Access.REMIX
    for person in index.get_people(ranked[:_MOST]) or index.find_similar(typed):
        if not (imitates and why_not_imitate(request, view, person)):
            labels = (earlier + person.name + suffix for suffix in ("", *(f" ({n})" for n in range(2, _MOST + 2))))
            found[next(label for label in labels if label not in found)] = earlier + (
                f"<@{person.id}>" if person.id else person.name
            )
    return found


def _split_off_last_name(typed: str) -> tuple[str, str]:
    earlier, space, last = typed.rpartition(" ")
    return earlier + space, last


def _suggest_titles(view: View, typed: str) -> dict[str, str]:
    wanted = fold(typed).strip("[] ")
    titles = sorted(
        f"[{channel.name}]" for channel in view.channels if is_writeup(channel) and wanted in fold(channel.name)
    )
    # What was typed comes first, so that Enter does not swap a plain topic for a title.
    plain = [typed] if titles and not typed.startswith("[") else []
    return {text: text for text in plain + titles[: 2 * _MOST]}
