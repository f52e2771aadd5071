import numpy as np
from scipy import sparse

from syntagma.vectors.algebra import principal_components, ridge, truncated_svd


def problem(columns):
    rng = np.random.default_rng(0)
    return rng.random((60, columns), np.float32), rng.random(60, np.float32) + 0.5


def test_ridge_solves_the_normal_equations():
    values, weights = problem(12)
    features, targets = (values[:, :9] > 0.6).astype(np.float32), values[:, 9:]
    weighted = features.T * weights
    expected = np.linalg.solve(weighted @ features + 2 * np.eye(9), weighted @ targets)
    found = ridge(sparse.csr_array(features), targets, weights, 2.0, steps=20)
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_truncated_svd_agrees_with_the_full_one():
    matrix, weights = problem(10)
    axes = np.linalg.svd(matrix * np.sqrt(weights)[:, None])[2][:4]
    found = truncated_svd(sparse.csr_array(matrix), weights, 4)
    np.testing.assert_allclose(abs(found), abs(matrix @ axes.T), atol=1e-3)


def test_full_whitening_gives_unit_covariance_and_drops_empty_directions():
    matrix, weights = problem(4)
    found = principal_components(np.hstack([matrix, matrix]), weights, 8, whitening=1)
    np.testing.assert_allclose(np.cov(found.T, aweights=weights, ddof=0), np.eye(4), atol=1e-4)
