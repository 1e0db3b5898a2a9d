"""A command: its declaration, and the function that answers it."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.framework.declaration import Declaration
from bot.framework.reply import Reply
from bot.framework.request import Request


@dataclass(frozen=True)
class Command(Declaration):
    """A declaration with its handler, which returns a reply or raises a `Refusal`."""

    run: Callable[[Request], Awaitable[Reply]]
