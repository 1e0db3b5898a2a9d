"""Asks before something that cannot be undone."""

from msgspec.structs import replace

from bot.framework.reply import Button, Reply, Visibility
from bot.framework.request import Request


def ask_to_confirm(request: Request, question: str, verb: str, **values: str) -> Reply:
    """Ask, with a button that gives the same command confirmed. `values` replace the command's own."""
    how = f"press {verb}, or repeat" if request.context.on_discord else "repeat"
    confirmed = replace(request.invocation, values=request.invocation.values | values, confirmed=True)
    return Reply(
        f"{question} To go ahead, {how} the command with `confirm` at the end.",
        visibility=Visibility.DISCREET,
        buttons=(Button(verb, confirmed, asker_only=True),),
    )


def ask_if_meant(request: Request) -> Reply:
    """Ask whether a mention that may have been chat was meant as a command. Its words are not repeated."""
    how = "press Run, or give" if request.context.on_discord else "give"
    command = request.format_command(request.invocation.name)
    return Reply(
        f"Did you mean that as a command? If so, {how} it as {command}.",
        visibility=Visibility.DISCREET,
        buttons=(Button("Run", replace(request.invocation, doubtful=False), asker_only=True),),
    )
