"""Gradient descent and ascent as they are taught, with a history of their steps."""
