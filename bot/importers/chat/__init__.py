"""Readers of chat exports, a module for each platform."""
