"""Cross-validate fuzzy models beside scikit-learn's, on the same folds."""

from sklearn.datasets import make_friedman1
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.tree import DecisionTreeRegressor

import fuzzylab as fl

X, y = make_friedman1(900, noise=1.0, random_state=0)
folds = KFold(3, shuffle=True, random_state=0)

estimators = {
    "compact, 15 rules": fl.FuzzyRegressor("compact", max_rules=15),
    "eglfp, 30 rules": fl.FuzzyRegressor("eglfp", max_rules=30),
    "tree, 15 leaves": DecisionTreeRegressor(max_leaf_nodes=15, random_state=0),
    "linear": LinearRegression(),
    "boosting": HistGradientBoostingRegressor(random_state=0),
}
for name, estimator in estimators.items():
    scores = cross_val_score(estimator, X, y, cv=folds, scoring="neg_root_mean_squared_error")
    print(f"{name:<20} test RMSE {-scores.mean():.2f}")
