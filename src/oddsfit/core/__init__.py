"""Errors, warnings, records and the plumbing of compiled kernels."""
