"""`!sources`: which message each stretch of a remix came from."""

from bot.archive.read.view import View
from bot.errors import Refusal
from bot.framework.command import Command
from bot.framework.declaration import Access
from bot.framework.formatting import format_count
from bot.framework.reply import Reply
from bot.framework.request import Request
from bot.framework.resolve.mentions import make_mention_namer
from bot.records import ChannelKind, Message, Person
from bot.remix.result import Stretch
from bot.text.display import escape_markdown, format_name
from bot.text.kinds import Kind
from bot.text.lexer import WORDS
from bot.text.tokens import join


async def sources(request: Request) -> Reply:
    """Quote each stretch of a remix with its author and place, as far as they may still be shown here."""
    if post_id := int(request.get("post") or request.replied_to or 0):  # a button or the message menu gives `post`
        stored = await request.look_up(lambda view: view.post_sources(post_id))
        trace = tuple(Stretch(*stretch) for stretch in stored.stretches)
    else:
        trace = request.memory.last_trace.get(request.context.channel_info.id, ())
    if not trace:
        raise Refusal(
            "I have no sources for that. I remember them for recent remixes, and for a quiz once it is revealed."
        )

    def show(view: View) -> Reply:
        # Read afresh, so that what has been erased, edited, hidden or blocked since is left out.
        messages = view.messages(stretch.row for stretch in trace)
        name_of = make_mention_namer(request, view)
        lines, ids, quoted = [], [], []
        for stretch in trace:
            message = messages.get(stretch.row)
            if message is None:
                continue
            tokens = WORDS.phrase(join(WORDS.tokens(message.content))[stretch.start : stretch.stop])
            words = join(
                token._replace(text=name_of(token.text) if token.kind is Kind.MENTION else escape_markdown(token.text))
                for token in tokens
            )
            if not view.blocklist.blocks(words):
                author = format_name(message.author, view.blocklist)
                lines.append(f"“{words}” — {author}, {_format_location(request, view, message)}")
                ids.append(message.id or "")
                quoted.append(Person(message.author, message.author_id))
        if not lines:
            raise Refusal("The messages behind that remix can no longer be shown here.")
        hidden = len(trace) - len(lines)
        note = f"{format_count(hidden, 'stretch', 'stretches')} can no longer be shown." if hidden else ""
        return Reply(
            "\n".join(lines),
            note=note,
            remixed=True,
            subjects=tuple(dict.fromkeys(quoted)),
            sources=tuple(dict.fromkeys(ids)),
        )

    return await request.look_up(show)


def _format_location(request: Request, view: View, message: Message) -> str:
    if request.guild_id and message.channel_id and (message.id or "").isdigit():
        return f"https://discord.com/channels/{request.guild_id}/{message.channel_id}/{message.id}"
    name = format_name(message.channel.removeprefix("#"), view.blocklist)
    return f"in #{name}" if message.kind == ChannelKind.CHAT else f"in “{name}”"


COMMANDS = (
    Command(
        "sources",
        "Show the messages behind a remix",
        {"sources": "For the last remix here, or the one you reply to, with jump links"},
        sources,
        access=Access.MEMBER,
    ),
)
