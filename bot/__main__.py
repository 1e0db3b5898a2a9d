"""Lets `python -m bot` stand for the `ramblebot` command."""

from bot.cli import main

main()
