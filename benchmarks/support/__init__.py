"""What the benchmarks share: histories, the bot's process, the peers and the report."""
