"""Building ontologies, and changing them under checks."""
