"""Reading messages. Replies may read them only through `view`, which needs an audience."""
