"""Finds out who was banned while the bot was off."""

from contextlib import suppress

import discord

from bot.archive import people
from bot.client.station import Station

_AUDIT_ENTRIES = 500


async def catch_up_on_bans(station: Station) -> None:
    """The list of bans needs Ban Members, which the invite does not ask for; the audit log covers 45 days."""
    guild = station.guild
    with suppress(discord.HTTPException):
        if guild.me.guild_permissions.ban_members:
            banned = {entry.user.id: True async for entry in guild.bans(limit=None)}
            await station.archive.write(people.set_banned, banned, complete=True)
        elif guild.me.guild_permissions.view_audit_log:
            entries = [
                entry
                for action in (discord.AuditLogAction.ban, discord.AuditLogAction.unban)
                async for entry in guild.audit_logs(limit=_AUDIT_ENTRIES, action=action)
            ]
            banned = {
                int(entry.target.id): entry.action is discord.AuditLogAction.ban
                for entry in sorted(entries, key=lambda entry: entry.id)
                if entry.target
            }
            await station.archive.write(people.set_banned, banned)
