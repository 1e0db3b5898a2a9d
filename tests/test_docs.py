"""Checks the generated part of docs/commands.md. Run as a module, it rewrites that part."""

from pathlib import Path

from bot import timing
from bot.commands.admin import block, schedule, settings
from bot.commands.catalogue import COMMANDS
from bot.commands.help import write_reference
from bot.commands.play import odds
from bot.framework import dispatch
from bot.framework.arguments import options, parsing
from bot.framework.resolve import channels, subjects

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
START, END = "<!-- Generated from the commands' declarations by `make docs`: start -->\n", "<!-- end -->\n"


def current_page():
    before, rest = PAGE.read_text(encoding="utf-8").split(START)
    return f"{before}{START}{write_reference(COMMANDS)}\n{END}{rest.split(END)[1]}"


def test_the_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == current_page(), "run `make docs`"


def test_the_table_of_limits_agrees_with_the_code():
    page = PAGE.read_text(encoding="utf-8")
    for row in (
        f"| A command's text | {parsing.MAX_COMMAND_CHARS:,} characters |",
        f"an option's value | {options.MAX_PHRASE_CHARS} characters |",
        f"| People in one command | {subjects.MAX_SUBJECTS} |",
        f"| Channels named at once | {channels.MAX_CHANNELS} |",
        f"| {odds.MAX_CONTEXT_TOKENS} words or marks, and `steps:{odds.MAX_ODDS_STEPS}` |",
        f"| {block.MAX_BLOCKED:,} entries of {block.MAX_BLOCKED_CHARS} characters |",
        f"| A prefix | {settings.MAX_PREFIX_CHARS} characters |",
        f"| Schedules per server | {schedule.MAX_SCHEDULES} |",
        f"| A cron line | {timing.MAX_CRON_LENGTH} characters |",
        f"| 1 second to {timing.MAX_SECONDS // timing.DAY} days |",
        f"| Requests in flight | {dispatch.MAX_IN_FLIGHT} a server",
    ):
        assert row in page


if __name__ == "__main__":
    PAGE.write_text(current_page(), encoding="utf-8")
