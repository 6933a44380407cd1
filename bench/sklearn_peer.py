"""Times scikit-learn on the features that the benchmark gives it, over the same fits as the console's training."""

import json
import sys
import time

import numpy as np
import sklearn
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.model_selection import GroupKFold

with open(sys.argv[1]) as file:
    given = json.load(file)
features = csr_matrix((given["values"], given["columns"], given["rowEnds"]))
# Buckets that no case hits would only slow it down.
features = features[:, np.unique(features.indices)]
passes, groups = np.array(given["passes"]), np.array(given["groups"])


def fit(rows, c):
    model = LogisticRegression(C=c, class_weight="balanced", solver="liblinear")
    return model.fit(features[rows], passes[rows])


def cross_validate(c, share=1.0):
    scores = np.zeros(len(passes))
    for learned, tested in GroupKFold(given["folds"]).split(features, passes, groups):
        learned = learned[groups[learned] % 8 < 8 * share]
        scores[tested] = fit(learned, c).predict_proba(features[tested])[:, 1]
    return log_loss(passes, scores)


start = time.perf_counter()
best = min(given["penalties"], key=cross_validate)
for share in given["curveShares"]:
    cross_validate(best, share)
fit(np.arange(len(passes)), best)
print(json.dumps({"version": sklearn.__version__, "seconds": time.perf_counter() - start}))
