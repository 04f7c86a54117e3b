"""The two curves behind logistic regression: the sigmoid, and the log-loss."""

import matplotlib.pyplot as plt

from oddsfit import plot

_, (left, right) = plt.subplots(1, 2, figsize=(10, 3.8), layout="constrained")
plot.sigmoid(ax=left)
plot.log_loss(ax=right)
plt.show()
