"""A straight boundary, a curved one from polynomial features, and a ragged one from neighbours."""

import matplotlib.pyplot as plt
from sklearn.datasets import make_moons
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from oddsfit import GradientLogisticRegression, plot

X, y = make_moons(200, noise=0.28, random_state=0)
X_new, y_new = make_moons(2000, noise=0.28, random_state=1)
models = {
    "Logistic regression": GradientLogisticRegression("auto"),
    "With cubic features": make_pipeline(
        PolynomialFeatures(3, include_bias=False),
        StandardScaler(),
        GradientLogisticRegression("auto", C=100),
    ),
    "3 nearest neighbours": KNeighborsClassifier(3),
}

_, panels = plt.subplots(1, 3, figsize=(12, 4.4), sharey=True, layout="constrained")
for ax, (name, model) in zip(panels, models.items(), strict=True):
    result = f"{name}: {model.fit(X, y).score(X_new, y_new):.0%} right"
    print(result)
    plot.boundary(model, X, y, ax=ax).set_title(result)
    ax.label_outer()
plt.show()
