"""Backfills a server's history, and reconciles the archive with it after a gap."""
