"""Makes a command fit to be given again, by anyone."""

from msgspec.structs import replace

from bot.framework.arguments.parsing import Invocation
from bot.framework.arguments.splitting import ONESELF
from bot.framework.declaration import Declaration, Suggest
from bot.records import Person


def format_as_argument(person: Person) -> str:
    """Name someone as a command would: by mention or, for an imported nick, in quotes."""
    return f"<@{person.id}>" if person.id else f'"{person.name}"'


def build_again(invocation: Invocation, command: Declaration, asker: Person) -> Invocation:
    """Build the command that gives another reply like this one: without its seed, and with `me` spelt out."""
    name = format_as_argument(asker)

    def pin(names: str) -> str:
        return " ".join(name if word.lower() in ONESELF else word for word in names.split())

    values, options = dict(invocation.values), invocation.options
    for parameter in command.parameters:
        text = values.get(parameter.name, "")
        if parameter.name == "user" and not (text or options.people):  # which means the asker
            values[parameter.name] = name
        elif text and (parameter.suggest is Suggest.PEOPLE or (parameter.suggest and text.lower() in ONESELF)):
            values[parameter.name] = pin(text)
    return Invocation(
        command.name, values, replace(options, people=tuple(map(pin, options.people)), seed=None, tts=False)
    )
