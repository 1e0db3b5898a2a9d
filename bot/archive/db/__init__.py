"""The SQLite file itself: opening, migrating, keys and replacing it."""
