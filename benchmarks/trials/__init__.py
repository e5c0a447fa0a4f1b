"""The trials of benchmarks/inputs.py."""
