"""Finds out who was banned while the bot was off."""

import discord

from bot.archive.tables import consents
from bot.client.history.source import HistorySource


async def catch_up_on_bans(session: HistorySource) -> bool:
    """Store who is banned now. Return False if the bot may not look.

    The list of bans needs Ban Members, which the invite does not ask for; the audit log covers 45 days.
    """
    guild = session.guild
    granted = guild.me.guild_permissions
    if granted.ban_members:
        banned = {entry.user.id: True async for entry in guild.bans(limit=None)}
    elif granted.view_audit_log:
        entries = [
            entry
            for action in (discord.AuditLogAction.ban, discord.AuditLogAction.unban)
            async for entry in guild.audit_logs(limit=None, action=action)
        ]
        banned = {
            int(entry.target.id): entry.action is discord.AuditLogAction.ban
            for entry in sorted(entries, key=lambda entry: entry.id)
            if entry.target
        }
    else:
        return False
    await session.archive.write(consents.set_banned, banned, complete=granted.ban_members)
    return True
