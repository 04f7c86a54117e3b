"""Tell two species of iris apart by gradient descent (Anderson's data, from Fisher, 1936)."""

import matplotlib.pyplot as plt
import polars as pl
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split

from oddsfit import GradientLogisticRegression, plot

iris = load_iris()
table = pl.DataFrame(iris.data, schema=iris.feature_names)
species = pl.Series("species", iris.target_names[iris.target])
print(table.describe())
print("Missing values:", table.null_count().row(0, named=True))

sepals = table[:, :2]
plot.classes(sepals, species).set_title("Three species of iris")

# The first 100 rows are the first two species.
X, y = sepals[:100], species[:100]
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=0)
model = GradientLogisticRegression().fit(X_train, y_train)
print("Steps taken:", model.n_iter_)
print("Intercept:", model.intercept_[0], "Coefficients:", model.coef_[0])
for truth, prediction in zip(y_test, model.predict(X_test), strict=True):
    print(f"true {truth:<10}  predicted {prediction}")
print("Accuracy:", model.score(X_test, y_test))

_, (left, right) = plt.subplots(1, 2, figsize=(10, 4.6), layout="constrained")
plot.history(model, ax=left)
plot.boundary(model, X, y, ax=right).set_title("The boundary after 10,000 steps")
plt.show()
