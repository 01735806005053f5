import mpmath
import numpy as np
import pytest
from scipy import stats

from lemmalab.numerics import flows


def problem_of(n, d):
    rng = np.random.default_rng([n, d])
    return flows.Regression(rng.standard_normal((n, d)), rng.standard_normal(d))


def plain_loss(x, target, weights):
    """The loss as it is defined, one sample and one neuron at a time."""
    total = 0
    for point in x:
        output = sum(u * sum(a * b for a, b in zip(v, point, strict=True)) for u, *v in weights)
        total += (output - sum(a * b for a, b in zip(target, point, strict=True))) ** 2
    return total / (2 * len(x))


def complex_step_velocity(problem, weights):
    result = np.zeros_like(weights)
    for index in np.ndindex(weights.shape):
        moved = weights.astype(complex)
        moved[index] += 1e-30j
        result[index] = -plain_loss(problem.x, problem.target, moved).imag / 1e-30
    return result


@pytest.mark.parametrize(("m", "n", "d"), [(1, 1, 1), (2, 5, 3), (6, 2, 4)])
def test_velocity_is_minus_the_gradient_of_the_plain_loss(m, n, d):
    problem = problem_of(n, d)
    starts = flows.gaussian_starts(np.random.default_rng(0), m, d, 3)
    expected = [complex_step_velocity(problem, start) for start in starts]
    np.testing.assert_allclose(flows.velocity(problem, starts), expected, atol=1e-13)
    losses = [plain_loss(problem.x, problem.target, start) for start in starts]
    np.testing.assert_allclose(problem.loss(flows.predictor(starts)), losses)


def test_preconditioner_is_the_gram_matrix_of_the_jacobian_of_w():
    (weights,) = flows.gaussian_starts(np.random.default_rng(1), 5, 3, 1)
    steps = np.eye(weights.size).reshape(-1, *weights.shape)
    jacobian = flows.predictor(weights + steps) - flows.predictor(weights)  # w is multilinear
    np.testing.assert_allclose(flows.preconditioner(weights), jacobian.T @ jacobian, atol=1e-14)


@pytest.mark.parametrize(("n", "d"), [(1, 3), (2, 3), (3, 3), (8, 3)])
def test_spectrum_and_minimum_norm_agree_with_least_squares(n, d):
    problem = problem_of(n, d)
    fit, _, rank, singular = np.linalg.lstsq(problem.x, problem.x @ problem.target)
    np.testing.assert_allclose(problem.minimum_norm, fit, atol=1e-12)
    np.testing.assert_allclose(problem.eigenvalues, singular[::-1] ** 2 / n)
    assert problem.kernel.shape == (d, d - rank)


def test_both_flows_agree_with_mpmath_taylor_series():
    problem = flows.Regression(np.array([[1.0, 0.5], [0.0, 1.0]]), np.array([1.0, -2.0]))
    start = np.array([[0.5, 1.0, -0.25], [-1.0, 0.25, 0.75]])
    sigma = mpmath.matrix([[0.5, 0.25], [0.25, 0.625]])

    def field(_, state):
        u = mpmath.matrix([state[0], state[3]])
        v = mpmath.matrix([state[1:3], state[4:6]])
        xi = sigma * (v.T * u - mpmath.matrix([1, -2]))
        du, dv = -v * xi, -u * xi.T
        return [du[0], dv[0, 0], dv[0, 1], du[1], dv[1, 0], dv[1, 1]]

    solution = mpmath.odefun(field, 0, start.ravel().tolist())
    times = [0.1, 0.7, 1.5]
    exact = np.array([solution(t) for t in times], dtype=float).reshape(3, 2, 3)
    np.testing.assert_allclose(flows.full_flow(problem, start, times), exact, atol=1e-10)
    grams = flows.gram_flow(problem, start.T @ start, times)
    np.testing.assert_allclose(grams, exact.mT @ exact, atol=1e-10)


@pytest.mark.parametrize("target", [-3.0, 1e-3, 0.5, 20.0])
def test_scalar_closed_form_agrees_with_the_integrated_network(target):
    problem = flows.Regression(np.ones((1, 1)), np.array([target]))
    times = [0.0, 0.01, 0.3, 2.0]
    w = flows.predictor(flows.full_flow(problem, flows.orthonormal_start(3, 1), times))[:, 0]
    closed = [flows.scalar_error(target, t) for t in times]
    np.testing.assert_allclose(1 - w / target, closed, atol=1e-8)


@pytest.mark.parametrize("target", [1e-12, 1e-4, 1.0, 1e4])
@pytest.mark.parametrize("error", [0.999, 0.5, 1e-6])
def test_scalar_closed_form_inverts_the_time_found_by_quadrature(target, error):
    with mpmath.workdps(25):
        time = mpmath.quad(
            lambda r: 1 / (2 * mpmath.hypot(1, target * -mpmath.expm1(r))),
            [mpmath.log(error), mpmath.log(0.9995), mpmath.log(0.99995), 0],
        )
    assert flows.scalar_error(target, float(time)) == pytest.approx(error, rel=1e-10)


def test_a_batch_gives_what_its_members_give_alone():
    problem = problem_of(2, 3)
    starts = flows.gaussian_starts(np.random.default_rng(2), 4, 3, 5)
    together = flows.full_flow(problem, starts, [0.5, 2.0])
    alone = np.stack([flows.full_flow(problem, start, [0.5, 2.0]) for start in starts], axis=1)
    np.testing.assert_allclose(together, alone, atol=1e-9)


@pytest.mark.parametrize("m", [1, 2, 3, 20])
def test_bartlett_draws_have_the_law_of_real_gram_matrices(m):
    rng = np.random.default_rng(3)
    direct = flows.gram(flows.gaussian_starts(rng, m, 2, 20_000))
    bartlett = flows.gaussian_grams(rng, m, 2, 20_000)
    for index in zip(*np.triu_indices(3), strict=True):
        assert stats.ks_2samp(direct[:, *index], bartlett[:, *index]).pvalue > 1e-6
    tops = [np.linalg.eigvalsh(grams)[:, -1] for grams in (direct, bartlett)]
    assert stats.ks_2samp(*tops).pvalue > 1e-6
    assert np.linalg.matrix_rank(bartlett[0]) == min(m, 3)


def test_bartlett_draws_have_wishart_variances_at_a_huge_width():
    grams = flows.gaussian_grams(np.random.default_rng(4), 10**8, 2, 40_000)
    # The standard error of each mean square is 0.7% of it.
    squares = 10**8 * ((grams - np.eye(3)) ** 2).mean(axis=0)
    np.testing.assert_allclose(squares, 1 + np.eye(3), rtol=0.04)


def test_an_orthonormal_start_needs_room():
    with pytest.raises(ValueError, match="width of at least 4"):
        flows.orthonormal_start(3, 3)


def test_at_time_zero_alone_the_flow_is_its_start():
    problem, start = flows.Regression(np.eye(2), np.ones(2)), np.arange(12.0).reshape(4, 3)
    np.testing.assert_array_equal(flows.full_flow(problem, start, [0.0]), [start])
