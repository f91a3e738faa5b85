import numpy as np
import pytest
from scipy import special

from lda_cli.kernels import digits, gamma, topics

EXP, LOG, DIGAMMA, EXP_DIGAMMA, LOG_GAMMA = range(5)


def approximate(which, x):
    x = x.astype(np.float32)
    out = np.empty((5, len(x)), np.float32)
    topics.approximations(x, out)
    return x.astype(float), out[which].astype(float)


@pytest.mark.parametrize(
    ("which", "exact", "least", "most", "error"),
    [
        (LOG, np.log, 1e-37, 1e37, 3e-7),
        (DIGAMMA, special.digamma, 1e-10, 1e18, 1e-6),
        (LOG_GAMMA, special.gammaln, 1e-10, 1e18, 2e-6),
    ],
)
def test_logs_keep_their_stated_error(which, exact, least, most, error):
    x, got = approximate(which, np.geomspace(least, most, 1 << 16))
    assert (np.abs(got - exact(x)) / np.maximum(1, np.abs(exact(x)))).max() < error


def test_exponentials_keep_their_stated_error():
    x, got = approximate(EXP, np.linspace(-87, 88, 1 << 16))
    np.testing.assert_allclose(got, np.exp(x), rtol=3e-7)
    x, got = approximate(EXP_DIGAMMA, np.geomspace(0.02, 1e18, 1 << 16))
    np.testing.assert_allclose(got, np.exp(special.digamma(x)), rtol=2e-5)


def test_float64_gamma_functions():
    x = np.geomspace(1e-8, 1e9, 999)
    np.testing.assert_allclose(gamma.digamma(x), special.digamma(x), rtol=1e-12, atol=1e-12)
    np.testing.assert_allclose(gamma.trigamma(x), special.polygamma(1, x), rtol=1e-12)
    np.testing.assert_allclose(gamma.log_gamma(x), special.gammaln(x), rtol=1e-12, atol=1e-12)


def test_fixed_digits_match_python():
    values = np.random.default_rng(0).normal(size=(50, 7)) * 10.0 ** np.arange(7)
    expected = ["".join(f"\t{value:.4f}" for value in row) for row in values]
    assert digits.fixed(values, 4, b"\t") == expected
    assert digits.fixed(np.array([[1e20, np.inf, -1e-9]]), 2, b" ") == [" 1e+20 inf 0.00"]


@pytest.mark.parametrize("n_topics", [1, 3, 1000])
def test_printed_proportions_sum_to_exactly_one(n_topics):
    values = np.random.default_rng(0).dirichlet(np.full(n_topics, 0.1), 200).astype(np.float32)
    lines = digits.proportions(values, ord(" "))
    millionths = np.array([line.replace(".", "").split() for line in lines], int)
    assert (millionths.sum(axis=1) == 10**6).all()
    np.testing.assert_allclose(millionths / 1e6, values, atol=1.2e-6)
