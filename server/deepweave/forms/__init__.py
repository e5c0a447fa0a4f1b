"""Search forms: their fields, labels and options."""
