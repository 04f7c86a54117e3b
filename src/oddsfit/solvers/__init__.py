"""Minimise a Problem."""
