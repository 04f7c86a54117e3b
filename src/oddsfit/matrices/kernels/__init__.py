"""Compiled passes over X: `sweep` is the loop, and the others are what it asks of a storage."""
