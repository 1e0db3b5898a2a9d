"""One SQLite file a server, and all of the SQL.

Most modules hold plain functions whose first argument is a connection. `Archive.read` and `Archive.write`
run one of them as one transaction, off the event loop.
"""
