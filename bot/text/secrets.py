"""Links, addresses, phone numbers and keys, none of which a remix may contain.

When in doubt these patterns cut: a lost file name costs little. Each starts only at the head of a run
and never backtracks into it, which keeps the time linear.
"""

import re

GAP = "\0"
_CUT = f" {GAP} "

_FILE_ENDINGS = "py|js|ts|sh|rs|md|so|cs|go|rb|ko|db|gz|xz|bz|ui|el|hs|kt|rc|ps|po|mo|am|ac"
_DOMAIN_ENDINGS = (
    "com|org|net|edu|gov|mil|int|info|biz|app|dev|xyz|top|site|online|shop|store|club|link|live|tech|cloud|blog|wiki|"
    "news|page|chat|gift|gifts|onion|example|pro|fun|rocks|space|website|social|games|network|host|art|icu|vip|click|"
    f"moe|lol|wtf|zone|studio|media|digital|email|finance|exchange|community|рф|(?!(?:{_FILE_ENDINGS})\\b)[a-z]{{2}}"
)
_ADDRESS = re.compile(
    rf"""
    :// | @[^\s@.]++\.[^\s.] | \b(?:www\.|mailto:|magnet:)
    | [\w-]\.(?:(?:{_DOMAIN_ENDINGS})(?![\w'’])|[a-z]{{2,24}}+/|(?!(?:{_FILE_ENDINGS}):)[a-z]{{2,24}}+:\d\d)
    | \.gg/\w | \w[\[({{](?:\.|at|dot)[\])}}]\w
    | (?<![a-z0-9])(?-i:(?=[A-Z0-9-]{{0,14}}[A-Z])[A-Z0-9]{{4,5}}(?:-[A-Z0-9]{{4,5}}){{2}})
    | (?<!\d)\d{{1,3}}(?:\.\d{{1,3}}){{3}}(?!\d)
    | (?<![a-z0-9])(?:[0-9a-f]{{1,4}}:){{5}}
    | (?<![a-z0-9])(?:[0-9a-f]{{1,4}}::(?:[0-9a-f]{{1,4}})?|::[0-9a-f]{{1,4}})(?![a-z0-9])
    | \b(?:[sprc]k[-_](?:live|test|proj|ant)|gh[pousr]_|xox[a-z]-|glpat-)
    """,
    re.IGNORECASE | re.VERBOSE,
)
_ADDRESS_HINT = re.compile(r"[:.].|[_-]|t[\])}]")  # every address has one, and it is far quicker to find
_KEY_RUN = re.compile(r"[A-Za-z0-9_+/=.-]{16,}")
_LETTERS_AND_DIGITS = re.compile(r"[A-Za-z0-9]{16,}")
_DISCORD_TAG = r"<(?:@[!&]?|\#|a?:\w{1,32}:|t:-?)\d{1,20}(?::[a-zA-Z])?>"
_TAGS = re.compile(_DISCORD_TAG)

_SEVEN_DIGITS = re.compile(r"\d(?:[\s()./•·−‐-―-]{0,3}\d){6}")
_DIGIT_RUN = re.compile(rf"({_DISCORD_TAG})|[+(]{{0,2}}\d(?:[\s()./•·−‐-―-]{{0,3}}\d)++")
_NOT_A_PHONE = re.compile(
    r"""\(?(?:
    (?:19|20)\d\d([-/.])[01]?\d\1[0-3]?\d | [0-3]?\d([-/.])[0-3]?\d\2(?:19|20)\d\d   # dates
    | (?:1\d|20)\d\d\s?[‐-―-]\s?(?:1\d|20)\d\d   # years
    | (?:0|[1-9]\d?)\.\d+ | \d+\.\d{1,2} | [1-9]\d?0+ | [1-9]\d{0,2}(?:\ 000)+   # amounts
    | \d\.\d{1,2}\.\d{1,2}-\d{1,3}   # versions
    )""",
    re.VERBOSE,
)
_PASSWORD = re.compile(
    r"""(?:pass(?:word|wd|phrase|code)|\bpass|\bpwd?|secret|token|api[\ _-]?key)[*_`"]{0,3}+
    (?: \s?[:=][*_`]{0,3}+\s*+\S+
      | \s+is:?\s+(?=[`"']|[^\s\d]{0,40}+\d)\S+   # "is" counts only before something that is no plain word
    )""",
    re.IGNORECASE | re.VERBOSE,
)


def is_secret(chunk: str) -> bool:
    """Whether a run of text without spaces holds a link, an address or a key."""
    if "<" in chunk:
        chunk = _TAGS.sub(" ", chunk)
    if _ADDRESS_HINT.search(chunk) and _ADDRESS.search(chunk):
        return True
    return len(chunk) >= 16 and any(map(_looks_like_key, _KEY_RUN.findall(chunk)))


def _looks_like_key(run: str) -> bool:
    digits = sum(map(str.isdigit, run))
    capitals = sum(map(str.isupper, run))
    unbroken = _LETTERS_AND_DIGITS.findall(run)
    if any(not part.isalpha() or len(part) >= 32 for part in unbroken):
        return True
    mixed_case = capitals >= 5 and not run.isupper() and (digits > 0 or 3 * capitals > len(run))
    return len(run) >= 20 and (digits >= 6 or mixed_case or run.startswith("AKIA"))


def cut_phone_numbers(text: str) -> str:
    return _DIGIT_RUN.sub(_cut_phone_number, text) if _SEVEN_DIGITS.search(text) else text


def cut_passwords(text: str) -> str:
    """Whatever is announced as one."""
    lower = text.lower()
    if "pass" in lower or "key" in lower or "token" in lower or "secret" in lower or "pw" in lower:
        return _PASSWORD.sub(_CUT, text)
    return text


def _cut_phone_number(match: re.Match[str]) -> str:
    number = match[0]
    if match[1] or sum(map(str.isdigit, number)) < 7 or _NOT_A_PHONE.fullmatch(number):
        return number
    # No spaces: the rest of a link or key that holds these digits must stay in one piece with them.
    return GAP


def contains_secret(text: str) -> bool:
    """For finished text, where a join may have put two harmless halves together."""
    return cut_phone_numbers(cut_passwords(text)) != text or any(map(is_secret, text.split()))
