"""Extractors learned from examples."""
