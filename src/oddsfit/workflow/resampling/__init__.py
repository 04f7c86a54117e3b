"""Fits to some of the rows, to judge them on the others."""
