"""The ID of an Again button. It holds the command itself, so it outlasts a restart and is stored nowhere."""

import msgspec

from bot.framework.arguments.options import Options
from bot.framework.arguments.parsing import Invocation

_AGAIN = "again:"
_LONGEST_ID = 100  # Discord's limit

_Packed = tuple[str, dict[str, str], Options] | int


def encode_again(invocation: Invocation, message_id: int | None) -> str | None:
    """Encode a command or, where that is long or holds someone's chat, the ID of the message that gave it.

    Return None where neither will do.
    """
    custom_id = _AGAIN + msgspec.json.encode((invocation.name, invocation.values, invocation.options)).decode()
    if invocation.name != "talk" and len(custom_id.encode("utf-16-le")) // 2 <= _LONGEST_ID:
        return custom_id
    return f"{_AGAIN}{message_id}" if message_id else None


def decode_again(custom_id: str) -> Invocation | int | None:
    """Decode a command or a message's ID. Return None unless this is an Again button."""
    if not custom_id.startswith(_AGAIN):
        return None
    packed: _Packed = msgspec.json.decode(custom_id.removeprefix(_AGAIN), type=_Packed)
    return packed if isinstance(packed, int) else Invocation(*packed)
