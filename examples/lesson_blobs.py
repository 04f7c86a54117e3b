"""Learn from 50 points, and classify 10 that the model has not seen."""

import matplotlib.pyplot as plt
from sklearn.datasets import make_blobs

from oddsfit import GradientLogisticRegression, plot

X, y = make_blobs(60, centers=2, random_state=0, cluster_std=0.5)
model = GradientLogisticRegression(max_iter=1000, tol=0).fit(X[:50], y[:50])
print("Intercept:", model.intercept_[0], "Coefficients:", model.coef_[0])
print("True:     ", y[50:])
print("Predicted:", model.predict(X[50:]))

ax = plot.boundary(model, X, y)
ax.scatter(X[50:, 0], X[50:, 1], s=170, facecolors="none", edgecolors="black", zorder=4)
ax.set_title("The 10 ringed points were held out")
plt.show()
