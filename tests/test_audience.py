import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, permutations

import discord
import pytest

from bot import audience
from bot.audience import (
    ADMINISTRATOR,
    ANYWHERE,
    CONNECT,
    MANAGE_THREADS,
    READ_HISTORY,
    VIEW_CHANNEL,
    ChannelInfo,
    ChannelType,
    GuildPermissions,
    Obstacle,
    Overwrite,
    Reason,
    Role,
)

GUILD, VERIFIED, STAFF, MUTED, BOT_ROLE = 1, 2, 3, 4, 5
OWNER, ADA, BO, STRANGER = 50, 51, 52, 53
READ = VIEW_CHANNEL | READ_HISTORY


def discord_permissions(layout, channel, member, held):
    """Discord's algorithm, step by step, for one member."""
    permissions = layout.roles[GUILD].permissions
    for role in held:
        permissions |= layout.roles[role].permissions
    if member == OWNER or permissions & ADMINISTRATOR:
        return -1
    for targets in ([GUILD], held, [member]):
        tier = [overwrite for overwrite in channel.overwrites if overwrite.target in targets]
        for overwrite in tier:
            permissions &= ~overwrite.deny
        for overwrite in tier:
            permissions |= overwrite.allow
    return permissions


def reads(layout, channel, member, held, also=0):
    needed = READ | also | (CONNECT if channel.kind is ChannelType.VOICE else 0)
    return discord_permissions(layout, channel, member, held) & needed == needed


def views(layout, channel, member, held):
    return bool(discord_permissions(layout, channel, member, held) & VIEW_CHANNEL)


def everybody(layout):
    roles = [role.id for role in layout.roles.values() if role.id != GUILD and not role.bot]
    holdings = [held for size in range(len(roles) + 1) for held in combinations(roles, size)]
    return [(member, held) for member in (OWNER, ADA, BO, STRANGER) for held in holdings]


def random_layout(seed):
    rng = random.Random(seed)

    def bits(chance):
        flags = (VIEW_CHANNEL, READ_HISTORY, CONNECT, MANAGE_THREADS)
        return sum(flag for flag in flags if rng.random() < chance)

    def permissions(chance, administrator):
        return bits(chance) | (ADMINISTRATOR if rng.random() < administrator else 0)

    roles = [Role(GUILD, "@everyone", permissions(0.75, 0.02))]
    roles += [Role(n, f"role{n}", permissions(0.4, 0.08), rng.random() < 0.1) for n in range(2, 7)]
    density = rng.choice([0.15, 0.3, 0.6])
    channels = [
        ChannelInfo(
            100 + n,
            f"channel{n}",
            rng.choice([ChannelType.TEXT, ChannelType.FORUM, ChannelType.VOICE]),
            overwrites=tuple(
                Overwrite(target, target >= OWNER, bits(0.35), bits(0.4))
                for target in [*(role.id for role in roles), OWNER, ADA, BO]
                if rng.random() < density
            ),
        )
        for n in range(6)
    ]
    return GuildPermissions(GUILD, roles, channels, frozenset({OWNER}))


def test_text_is_withheld_exactly_when_some_viewer_could_not_read_it():
    outcomes = Counter()
    for seed in range(600):
        layout = random_layout(seed)
        people, channels = everybody(layout), layout.channels.values()
        viewers = {c.id: {person for person in people if views(layout, c, *person)} for c in channels}
        readers = {c.id: {person for person in people if reads(layout, c, *person)} for c in channels}
        for source, destination in permutations(channels, 2):
            outsiders = viewers[destination.id] - readers[source.id]
            obstacle = layout.obstacle(source, destination)
            assert (obstacle is None) == (not outsiders), (seed, source, destination)
            if obstacle:
                assert (obstacle.member or STRANGER, tuple(sorted(obstacle.roles))) in outsiders, seed
            outcomes[obstacle and (obstacle.reason, len(obstacle.roles))] += 1
    # The random servers must reach every kind of verdict, or the comparison proves little.
    kinds = [None, (Reason.EVERYONE, 0), (Reason.ROLES, 1), (Reason.ROLES, 2), (Reason.MEMBER, 0)]
    assert all(outcomes[kind] >= 20 for kind in [*kinds, (Reason.MEMBER, 1)]), outcomes


def test_one_members_access_matches_discords_algorithm():
    for seed in range(40):
        layout = random_layout(seed)
        for channel in layout.channels.values():
            private = ChannelInfo(900, "private", ChannelType.PRIVATE_THREAD, channel.id)
            for member, held in everybody(layout):
                assert layout.readable_by(channel, member, held) == reads(layout, channel, member, held)
                moderates = reads(layout, channel, member, held, also=MANAGE_THREADS)
                assert layout.readable_by(private, member, held) == moderates
            for role in layout.roles:
                held = () if role == GUILD else (role,)
                assert layout.open_to(channel, role) == reads(layout, channel, STRANGER, held)
                assert not layout.open_to(private, role)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("ADMINISTRATOR", "administrator"),
        ("VIEW_CHANNEL", "view_channel"),
        ("READ_HISTORY", "read_message_history"),
        ("CONNECT", "connect"),
        ("MANAGE_THREADS", "manage_threads"),
    ],
)
def test_permission_bits_are_discords(ours, theirs):
    assert getattr(audience, ours) == discord.Permissions(**{theirs: True}).value


def only(*roles):
    allowed = (Overwrite(role, False, VIEW_CHANNEL, 0) for role in (*roles, BOT_ROLE))
    return (Overwrite(GUILD, False, 0, VIEW_CHANNEL), *allowed)


LOUNGE = ChannelInfo(99, "Lounge", ChannelType.CATEGORY)
WELCOME = ChannelInfo(100, "welcome", ChannelType.TEXT)
GENERAL = ChannelInfo(101, "general", ChannelType.TEXT, LOUNGE.id, only(VERIFIED))
GAMES = ChannelInfo(102, "games", ChannelType.TEXT, None, only(VERIFIED))
MODS = ChannelInfo(103, "mods", ChannelType.TEXT, None, only(STAFF))
ADULT = replace(GAMES, id=104, nsfw=True)
HIDDEN = replace(WELCOME, id=105, hidden=True)
NO_MUTED = ChannelInfo(106, "calm", ChannelType.TEXT, overwrites=(Overwrite(MUTED, False, 0, VIEW_CHANNEL),))
NO_ADA = replace(GAMES, id=107, overwrites=(*only(VERIFIED), Overwrite(ADA, True, 0, READ_HISTORY)))
SERVER = GuildPermissions(
    GUILD,
    [
        Role(GUILD, "@everyone", READ),
        Role(VERIFIED, "Verified", 0),
        Role(STAFF, "Staff", 0),
        Role(MUTED, "Muted", 0),
        Role(BOT_ROLE, "ramblebot", 0, bot=True),
    ],
    [LOUNGE, WELCOME, GENERAL, GAMES, MODS, ADULT, HIDDEN, NO_MUTED, NO_ADA],
    frozenset({OWNER}),
)


def thread(parent, number=0, kind=ChannelType.THREAD):
    return ChannelInfo(parent.id * 10 + number, "thread", kind, parent.id)


TICKET = thread(MODS, 9, ChannelType.PRIVATE_THREAD)


@pytest.mark.parametrize(
    ("source", "destination", "expected"),
    [
        (GAMES, GENERAL, None),
        (GENERAL, GAMES, None),
        (WELCOME, GENERAL, None),
        (GENERAL, WELCOME, Obstacle(Reason.EVERYONE)),
        (MODS, GENERAL, Obstacle(Reason.ROLES, (VERIFIED,))),
        (NO_MUTED, GENERAL, Obstacle(Reason.ROLES, (VERIFIED, MUTED))),
        (NO_ADA, GENERAL, Obstacle(Reason.MEMBER, (VERIFIED,), ADA)),
        (thread(GAMES), thread(GENERAL), None),
        (thread(MODS), GENERAL, Obstacle(Reason.ROLES, (VERIFIED,))),
        (NO_ADA, NO_ADA, None),
        (thread(NO_ADA), NO_ADA, None),
        (thread(NO_ADA), thread(NO_ADA, 1), None),
        (MODS, TICKET, None),
        (TICKET, TICKET, None),
        (TICKET, MODS, Obstacle(Reason.PRIVATE_THREAD)),
        (TICKET, thread(MODS, 8, ChannelType.PRIVATE_THREAD), Obstacle(Reason.PRIVATE_THREAD)),
        (GENERAL, ADULT, None),
        (ADULT, thread(ADULT), None),
        (thread(ADULT), GENERAL, Obstacle(Reason.AGE_RESTRICTED)),
        (thread(HIDDEN), GENERAL, Obstacle(Reason.UNKNOWN)),
        (HIDDEN, HIDDEN, Obstacle(Reason.UNKNOWN)),
        (WELCOME, HIDDEN, Obstacle(Reason.UNKNOWN)),
        (ChannelInfo(7, "orphan", ChannelType.THREAD, 8), GENERAL, Obstacle(Reason.UNKNOWN)),
    ],
)
def test_a_server_behind_a_verified_role(source, destination, expected):
    assert SERVER.obstacle(source, destination) == expected


@pytest.mark.parametrize(
    ("share", "source", "destination", "quoted"),
    [
        ((MODS.id, GENERAL.id), MODS, GENERAL, True),
        ((MODS.id, GENERAL.id), thread(MODS), thread(GENERAL), True),
        ((MODS.id, GENERAL.id), MODS, GAMES, False),
        ((MODS.id, GENERAL.id), GENERAL, MODS, False),
        ((MODS.id, LOUNGE.id), MODS, thread(GENERAL), True),
        ((MODS.id, LOUNGE.id), MODS, GAMES, False),
        ((MODS.id, ANYWHERE), MODS, WELCOME, True),
        ((MODS.id, ANYWHERE), TICKET, WELCOME, False),
        ((TICKET.id, ANYWHERE), TICKET, WELCOME, True),
        ((TICKET.id, ANYWHERE), MODS, WELCOME, False),
        ((ADULT.id, ANYWHERE), ADULT, GENERAL, False),
        ((HIDDEN.id, ANYWHERE), HIDDEN, GENERAL, False),
    ],
)
def test_a_share_reaches_only_what_it_names(share, source, destination, quoted):
    assert (SERVER.obstacle(source, destination, {share}) is None) == quoted
