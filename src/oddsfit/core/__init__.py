"""Errors, options, records, and the plumbing of kernels, threads and partitions."""
