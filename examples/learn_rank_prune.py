"""Learn a large model, rank its rules, and keep the few that matter."""

from sklearn.datasets import make_friedman1
from sklearn.model_selection import train_test_split

import fuzzylab as fl

X, y = make_friedman1(2_000, n_features=5, noise=0.5, random_state=0)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)

whole = fl.FuzzyRegressor("wang_mendel", options={"labels": 3}).fit(X_train, y_train).model_

relevance = fl.relevance(whole, X_train, y_train, measure="ols")
print("The three most relevant rules:")
print(whole.subset(relevance.argsort()[::-1][:3]), end="\n\n")

front = fl.select_rules(whole, X_train, y_train, method="spea2", evaluations=8_000)
for name, model in {"whole": whole, "pruned": front.best(), "<= 30": front.best(30)}.items():
    print(f"{name}: {model.n_rules} rules, test RMSE {model.score(X_test, y_test)['RMSE']:.2f}")
print(fl.interpretability(front.best(30), X_train))
