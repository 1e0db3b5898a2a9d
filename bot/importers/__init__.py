"""Reads chat exports and documents as a stream of messages."""

from bot.importers.options import ReadOptions
from bot.importers.reading import Reading

__all__ = ["ReadOptions", "Reading"]
