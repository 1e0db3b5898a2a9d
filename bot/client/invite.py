"""The link that adds the bot to a server."""

import discord

INVITE_PERMISSIONS = discord.Permissions(
    view_channel=True,
    read_message_history=True,
    send_messages=True,
    send_messages_in_threads=True,
    attach_files=True,
    view_audit_log=True,  # without it Discord does not say who is banned
)


def build_invite_url(client: discord.Client, guild: discord.Guild | None = None, **more: bool) -> str:
    """Build the link. For a server that has the bot, it keeps what the bot's role has, and grants `more`."""
    held = guild.self_role.permissions if guild and guild.self_role else discord.Permissions()
    permissions = INVITE_PERMISSIONS | held | discord.Permissions(**more)
    return discord.utils.oauth_url(
        client.application_id or 0, permissions=permissions, guild=guild or discord.utils.MISSING
    )
