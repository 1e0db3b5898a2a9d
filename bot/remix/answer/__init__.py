"""Answers a message with what members have answered to messages like it."""
