"""Why there is no remix, and what would help."""

from collections.abc import Iterable

from bot.chain.limits import Limits
from bot.errors import Refusal
from bot.remix.spec import RemixSpec

_ROUNDED_TO = 5


class UnknownTopic(Refusal):
    """Nothing matches the topic. It is not repeated, and a hidden channel's text changes nothing in the wording."""

    def __init__(self, near: Iterable[str] = ()) -> None:
        options = " or ".join(f"**{word}**" for word in near)
        hint = f"Did you mean {options}?" if options else "Try another word, or talk about it first."
        super().__init__(f"I haven't heard about that in the channels that I draw on here. {hint}")


class TooLittleText(Refusal):
    """The selection has no new sentence in it. `messages` estimates how many more would give it one."""

    def __init__(self, spec: RemixSpec, messages: int | None = None) -> None:
        if spec.words and spec.words < Limits.min_words:
            super().__init__("I can't make anything new in so few words. Raise `words:`.")
            return
        more = f"about {round(messages / _ROUNDED_TO) * _ROUNDED_TO} more" if messages else "more"
        narrowed = spec.order or spec.selection.after or spec.selection.before
        hint = f"Fewer options, or {more}" if narrowed else more.capitalize()
        super().__init__(
            f"There is too little text to make something new. {hint} messages in full sentences would help."
        )


class UnknownTitle(Refusal):
    """No writeup or channel has the `[title]` that was asked for."""

    def __init__(self) -> None:
        super().__init__("I know no writeup or channel with that title. Without the brackets I'll look in the chat.")
