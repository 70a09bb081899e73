import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from scopbench.explanation.firm import firm, linear_firm

COVARIANCE = np.array([[1, 0.8, 0], [0.8, 1, 0], [0, 0, 4]])


def correlated():
    return np.random.default_rng(0).multivariate_normal([0, 5, 0], COVARIANCE, 20_000)


def test_a_feature_matters_through_its_correlation_alone():
    X = correlated()
    model = LinearRegression().fit(X, -2 * X[:, 0])
    assert model.coef_ == pytest.approx([-2, 0, 0], abs=1e-9)
    assert linear_firm(model.coef_, COVARIANCE) == pytest.approx([-2, -1.6, 0], abs=1e-9)
    assert firm(model, X) == pytest.approx([2, 1.6, 0], abs=0.1)


@pytest.mark.parametrize(
    "model",
    [make_pipeline(StandardScaler(), LogisticRegression()), DecisionTreeClassifier(max_depth=3)],
)
def test_rescaling_a_feature_changes_nothing(model):
    X, units = correlated(), np.array([1024, 0.125, 1])
    y = X[:, 0] + X[:, 2] > 0
    assert firm(model.fit(X * units, y), X * units) == pytest.approx(firm(model.fit(X, y), X))
    rescaled = linear_firm([1, 2, 3] / units, COVARIANCE * np.outer(units, units))
    assert rescaled == pytest.approx(linear_firm([1, 2, 3], COVARIANCE))


def test_binary_features_are_exact_be_they_dense_or_sparse():
    X = (correlated() > [1, 5, 9999]).astype(float)
    model = LinearRegression().fit(X, X @ [3, -1, 0])
    expected = np.abs(linear_firm(model.coef_, np.cov(X.T, bias=True)))
    assert firm(model, X) == pytest.approx(expected, abs=1e-9)
    assert firm(model, csr_array(X)) == pytest.approx(expected, abs=1e-9)


def test_an_effect_that_is_not_linear_counts():
    X = correlated()
    model = DecisionTreeRegressor(max_depth=6).fit(X, np.abs(X[:, 2]))
    assert firm(model, X) == pytest.approx([0, 0, np.abs(X[:, 2]).std()], abs=0.08)
