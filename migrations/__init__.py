"""Numbered SQL files that bot.archive applies, in order, when it opens an archive."""
