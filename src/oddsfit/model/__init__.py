"""fit() and Model, its file and its SQL."""
