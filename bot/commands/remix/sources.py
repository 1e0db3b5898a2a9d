"""Shows which message each stretch of a remix came from."""

from bot.archive.read.view import View
from bot.errors import Refusal
from bot.framework.arguments.mentions import mention_namer
from bot.framework.declaration import Access, Command
from bot.framework.formatting import counted
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.records import ChannelKind, Message, Person
from bot.remix.result import checksum
from bot.text.display import escaped, shown_name
from bot.text.kinds import Kind
from bot.text.lexer import WORDS
from bot.text.tokens import join


async def sources(request: Request) -> Reply:
    memory = request.server.memory
    if request.replied_to:
        trace = memory.posted_traces.get(request.replied_to)
    else:
        trace = memory.last_trace.get(request.scene.key)
    if not trace:
        raise Refusal(
            "I have no sources for that. I remember them for recent remixes, and for a quiz once it is revealed."
        )

    def show(view: View) -> Reply:
        # Read afresh, so that what has been erased, edited, hidden or blocked since is left out.
        messages = view.messages(stretch.row for stretch in trace)
        name_of = mention_namer(request, view)
        lines, ids, quoted = [], [], []
        for stretch in trace:
            message = messages.get(stretch.row)
            if message is None or checksum(message.content) != stretch.checksum:
                continue
            tokens = WORDS.phrase(join(WORDS.tokens(message.content))[stretch.start : stretch.stop])
            words = join(
                token._replace(text=name_of(token.text) if token.kind is Kind.MENTION else escaped(token.text))
                for token in tokens
            )
            if not view.blocklist.blocks(words):
                lines.append(
                    f"“{words}” — {shown_name(message.author, view.blocklist)}, {_where(request, view, message)}"
                )
                ids.append(message.id or "")
                quoted.append(Person(message.author, message.author_id))
        if not lines:
            raise Refusal("The messages behind that remix can no longer be shown here.")
        hidden = len(trace) - len(lines)
        note = f"{counted(hidden, 'stretch', 'stretches')} can no longer be shown." if hidden else ""
        return Reply(
            "\n".join(lines),
            note=note,
            remixed=True,
            subjects=tuple(dict.fromkeys(quoted)),
            sources=tuple(dict.fromkeys(ids)),
        )

    return await request.read(show)


def _where(request: Request, view: View, message: Message) -> str:
    if request.archive.guild_id and message.channel_id and (message.id or "").isdigit():
        return f"https://discord.com/channels/{request.archive.guild_id}/{message.channel_id}/{message.id}"
    name = shown_name(message.channel.removeprefix("#"), view.blocklist)
    return f"in #{name}" if message.kind == ChannelKind.CHAT else f"in “{name}”"


COMMANDS = (
    Command(
        "sources",
        "Show the messages behind a remix",
        {"sources": "For the last remix here, or the one you reply to, with jump links"},
        sources,
        Access.MEMBER,
    ),
)
