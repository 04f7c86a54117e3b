"""A fitted model on any rows: probabilities, reasons, and a check of their units."""
