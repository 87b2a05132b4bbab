import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regtree.arithmetic import solver, stats


def problem(seed, columns):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(30, columns)), rng.normal(size=30)


@given(st.integers(0, 10**6), st.integers(1, 6))
def test_solver_agrees_with_numpy(seed, columns):
    X, y = problem(seed, columns)
    lower = solver.factor(solver.gram([*X.T.tolist(), y.tolist()]))
    expected, (error,), *_ = np.linalg.lstsq(X, y)
    assert solver.coefficients(lower) == pytest.approx(expected)
    assert solver.leftover(lower) == pytest.approx(error)
    assert solver.inverse(solver.gram(X.T.tolist())) == pytest.approx(np.linalg.inv(X.T @ X))


def test_redundant_columns_get_no_coefficient():
    x = [0.1, 0.2, 0.7]
    lower = solver.factor(solver.gram([x, [0.0] * 3, [3 * v for v in x], [2 * v for v in x]]))
    assert solver.coefficients(lower) == [pytest.approx(2), 0, 0]
    assert solver.leftover(lower) == 0


@given(st.integers(0, 10**6))
def test_quick_gram_equals_the_plain_one(seed):
    columns = [tuple(column) for column in problem(seed, 4)[0].T.tolist()]
    for quick, plain in zip(solver.quick_gram(columns), solver.gram(columns)):
        assert quick == pytest.approx(plain, abs=1e-11)


@given(st.lists(st.tuples(st.integers(-50, 50), st.integers(1, 4)), min_size=1, max_size=12))
def test_a_whole_weight_is_the_same_as_repeating_the_value(pairs):
    values, weights = zip(*sorted(pairs))
    repeated = np.repeat(values, weights)
    assert stats.mean(values, weights) == pytest.approx(repeated.mean())
    assert stats.median(values, weights) == np.median(repeated)
    assert stats.squared_error([v + 1e12 for v in values], weights) == pytest.approx(
        repeated.var() * len(repeated)
    )


@given(st.integers(0, 10**6))
def test_a_column_that_is_redundant_up_to_rounding_gets_no_coefficient(seed):
    X, y = problem(seed, 2)
    assert (
        solver.coefficients(
            solver.factor(solver.gram([*X.T.tolist(), X @ [0.1, 0.7], y.tolist()]))
        )[2]
        == 0
    )
