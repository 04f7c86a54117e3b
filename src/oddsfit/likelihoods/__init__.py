"""Each row's loss, residual and curvature, with no knowledge of X."""

from oddsfit.likelihoods.base import Likelihood, probabilities
from oddsfit.likelihoods.binomial import Binomial
from oddsfit.likelihoods.multinomial import Multinomial

__all__ = ["Binomial", "Likelihood", "Multinomial", "probabilities"]
