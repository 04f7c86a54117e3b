"""Two columns that say nearly the same thing get wild coefficients, until L2 ties them down."""

import matplotlib.pyplot as plt
import numpy as np
import polars as pl

from oddsfit import GradientLogisticRegression, logistic_path, plot

# One quantity, measured twice. The log-odds are twice the quantity.
random = np.random.default_rng(1)
truth = random.standard_normal(100)
X = pl.DataFrame({name: truth + random.normal(0, 0.03, 100) for name in ("first", "second")})
y = (2 * truth + random.logistic(size=100) > 0).astype(int)

models = {
    name: GradientLogisticRegression("auto", max_iter=200_000, tol=1e-14, C=C).fit(X, y)
    for name, C in (("no penalty", np.inf), ("L2, C = 1", 1.0))
}
for name, model in models.items():
    print(f"{name}: coefficients {model.coef_[0].round(2)} after {model.n_iter_} steps")

_, (left, right) = plt.subplots(1, 2, figsize=(10, 4.6), layout="constrained")
plot.descent(models, X, y, ax=left).set_title("Without a penalty, the loss is a trough")
plot.path(logistic_path(X, y, Cs=np.geomspace(1e-3, 1e5, 60), l1_ratio=0), ax=right)
right.set_title("The penalty holds the two together")
plt.show()
