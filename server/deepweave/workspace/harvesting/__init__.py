"""Searches live sources, stores what they give, and says what has changed since the last time."""
