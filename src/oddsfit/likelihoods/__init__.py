"""Each row's loss, residual and curvature, with no knowledge of X."""
