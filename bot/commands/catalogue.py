"""Every command, by name."""

from bot.commands import help, privacy, status
from bot.commands.admin import block, chatter, ignore, learn, schedule, settings, share
from bot.commands.play import names, odds, quiz, scores, trend, whonext, words
from bot.commands.remix import again, convo, poem, process, ramble, sources, talk, tellme

_MODULES = (
    tellme,
    ramble,
    talk,
    process,
    convo,
    poem,
    names,
    quiz,
    scores,
    words,
    trend,
    odds,
    whonext,
    again,
    sources,
    privacy,
    status,
    help,
    learn,
    share,
    schedule,
    chatter,
    block,
    ignore,
    settings,
)
COMMANDS = {command.name: command for module in _MODULES for command in module.COMMANDS}
