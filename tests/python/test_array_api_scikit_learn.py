"""scikit-learn's estimators on resident arrays, against the same on NumPy's."""

import os

import numpy as np
import pytest
from package import gpublas, marks

os.environ["SCIPY_ARRAY_API"] = "1"
sklearn = pytest.importorskip("sklearn", "1.8", reason="it needs scikit-learn 1.8 or later")

from sklearn.decomposition import PCA  # noqa: E402
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis  # noqa: E402
from sklearn.linear_model import LogisticRegression, Ridge, RidgeCV  # noqa: E402
from sklearn.mixture import GaussianMixture  # noqa: E402
from sklearn.preprocessing import StandardScaler  # noqa: E402

pytestmark = marks

ESTIMATORS = [
    (StandardScaler(), "mean_ var_", "transform"),
    (PCA(4, svd_solver="full"), "components_ explained_variance_", "transform score_samples"),
    (PCA(4, svd_solver="covariance_eigh"), "components_ singular_values_", "transform"),
    (
        PCA(4, svd_solver="randomized", power_iteration_normalizer="QR", random_state=0),
        "components_",
        "transform",
    ),
    (Ridge(solver="svd"), "coef_ intercept_", "predict"),
    (RidgeCV(), "coef_ alpha_", "predict"),
    (LinearDiscriminantAnalysis(), "coef_ means_", "predict predict_proba"),
    (
        LogisticRegression(C=0.1, tol=1e-8, max_iter=500),
        "coef_ intercept_",
        "predict predict_proba",
    ),
    (
        GaussianMixture(3, init_params="random", random_state=0),
        "means_ covariances_",
        "predict score_samples",
    ),
]


@pytest.mark.parametrize("dtype", ["d", "f"])
@pytest.mark.parametrize(
    ("estimator", "attributes", "methods"), ESTIMATORS, ids=lambda x: str(x)[:30]
)
def test_an_estimator_agrees_with_numpy_and_stays_on_the_gpu(estimator, attributes, methods, dtype):
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=240)
    x = (
        rng.standard_normal((240, 6)) * np.arange(1, 7) + 3 * rng.standard_normal((3, 6))[labels]
    ).astype(dtype)
    y = (
        (x @ np.arange(6) + labels).astype(dtype)
        if sklearn.base.is_regressor(estimator)
        else labels
    )

    def results(array):
        fitted = sklearn.clone(estimator).fit(array(x), array(y))
        return [getattr(fitted, name) for name in attributes.split()] + [
            getattr(fitted, name)(array(x)) for name in methods.split()
        ]

    wanted = results(np.asarray)
    with sklearn.config_context(array_api_dispatch=True):
        got = results(gpublas.asarray)
    for ours, theirs in zip(got, wanted, strict=True):
        assert isinstance(ours, gpublas.Array) or np.ndim(theirs) == 0
        scale = np.abs(theirs).max() * (1e-6 if dtype == "d" else 5e-3)
        np.testing.assert_allclose(np.asarray(ours), theirs, 0, scale)
