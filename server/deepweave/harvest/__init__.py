"""Live sites: their sources file, polite fetching, and searches through their forms."""

from deepweave.harvest.sources import LiveSource

__all__ = ["LiveSource"]
