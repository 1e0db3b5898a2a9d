"""Rates many walks at once from their codes alone, so that only the best have to be spelt."""
