"""Work that runs by the clock: scheduled posts, and the archives' maintenance."""
