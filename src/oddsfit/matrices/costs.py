"""Nominal seconds for each unit of work, on two cores.

They decide how to cut a job into chunks and when a new Hessian repays its price. Only their ratios
matter, and those only to a factor of two or so. No clock is read, so answers are reproducible.
"""

CALL = 25e-6  # Python's share of one step of a solver
SCORE = 1.5e-9  # a row's exp and log
DENSE_ENTRY = 0.12e-9  # streamed from memory
SPARSE_ENTRY = 0.5e-9  # gathered and scattered
GATHERED_ENTRY = 0.35e-9  # copied from a chosen row
PRODUCT = 0.015e-9  # one multiply-add inside a matrix product; half that in single precision
FACTOR = 0.04e-9  # one multiply-add inside a Cholesky factorisation
EIGEN = 0.3e-9  # times the cube of the size, for a generalised eigenproblem


def class_pairs(n_scores: int) -> int:
    """How many Gram matrices make a Hessian: one for each pair of classes."""
    return max(n_scores * (n_scores - 1) // 2, 1)
