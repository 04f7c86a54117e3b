"""Find the directions in which iris measurements vary most, by gradient ascent."""

import matplotlib.pyplot as plt
import polars as pl
from sklearn.datasets import load_iris
from sklearn.decomposition import PCA

from oddsfit import GradientPCA, plot

iris = load_iris()
X = pl.DataFrame(iris.data, schema=iris.feature_names)[50:, [0, 2]]

pca = GradientPCA(2).fit(X)
print("By ascent:", pca.components_[0].round(5), pca.explained_variance_.round(5))
exact = PCA(2).fit(X)
print("By SVD:   ", exact.components_[0].round(5), exact.explained_variance_.round(5))

# Fixed rates make the climb to the first direction slow enough to watch.
climbs = [GradientPCA(1, learning_rate=rate, max_iter=40, tol=0).fit(X) for rate in (0.05, 0.2, 1)]

_, (left, right) = plt.subplots(1, 2, figsize=(10, 4.6), layout="constrained")
plot.history(climbs, ax=left)
plot.components(pca, X, ax=right)
plt.show()
