"""Three learning rates: one crawls, one arrives, and one leaps across the valley for ever."""

import matplotlib.pyplot as plt
from sklearn.datasets import load_iris

from oddsfit import GradientLogisticRegression, plot

# Versicolor and virginica overlap, so the loss has a lowest point. One feature makes two weights.
iris = load_iris()
X, y = iris.data[50:, :1] - 5.5, iris.target[50:]

# The last of these warns that its rate is too large, and suggests another.
models = [
    GradientLogisticRegression(learning_rate=rate, max_iter=20).fit(X, y) for rate in (0.2, 3, 8)
]
for model in models:
    print(f"learning_rate={model.learning_rate}: loss {model.history_.loss[-1]:.4f}")

_, (left, right) = plt.subplots(1, 2, figsize=(10, 4.8), layout="constrained")
plot.history(models, ax=left)
plot.descent(models, X, y, ax=right).set_ylabel("coefficient of sepal length")
plt.show()
