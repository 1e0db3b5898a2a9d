"""Who may remove a post. They are encoded in its button's ID, which outlasts a restart and is stored nowhere."""

import base64
import hashlib
from collections.abc import Collection

_REMOVE = "remove:"
_REMOVE_MANY = "remove*"
_ROOM = 100 - len(_REMOVE)  # Discord's limit for a button's ID
_MARK_CHARS = 4
_FILTER_BYTES = 72  # 90 characters in base 85
_BITS_A_PERSON = 6


def encode_remove_button(user_ids: Collection[int]) -> str:
    """Encode a mark for each person or, where those do not fit, a Bloom filter.

    The filter admits everyone in it, however many. It also admits one stranger in 10,000 when it holds 24 people,
    and one in 200 when it holds 50.
    """
    if len(user_ids) * _MARK_CHARS <= _ROOM:
        return _REMOVE + "".join(map(_shorten, user_ids))
    bits = 0
    for user_id in user_ids:
        bits |= _pick_bits(user_id)
    return _REMOVE_MANY + base64.b85encode(bits.to_bytes(_FILTER_BYTES)).decode()


def may_remove(custom_id: str, user_id: int) -> bool | None:
    """Whether a Remove button admits this person. None if it is another kind of button."""
    if custom_id.startswith(_REMOVE_MANY):
        bits = int.from_bytes(base64.b85decode(custom_id.removeprefix(_REMOVE_MANY)))
        return not _pick_bits(user_id) & ~bits
    if custom_id.startswith(_REMOVE):
        starts = range(len(_REMOVE), len(custom_id), _MARK_CHARS)
        return _shorten(user_id) in {custom_id[start : start + _MARK_CHARS] for start in starts}
    return None


def _shorten(user_id: int) -> str:
    """Shorten an ID. Only five whole IDs would fit. Two people share a mark once in 16 million."""
    return base64.urlsafe_b64encode(_digest(user_id)).decode()[:_MARK_CHARS]


def _pick_bits(user_id: int) -> int:
    digest = _digest(user_id)
    picks = (int.from_bytes(digest[4 * number : 4 * number + 4]) for number in range(_BITS_A_PERSON))
    return sum({1 << pick % (8 * _FILTER_BYTES) for pick in picks})


def _digest(user_id: int) -> bytes:
    return hashlib.sha256(str(user_id).encode()).digest()
