"""SGD beside JAX and NumPy. All get the same picks, drawn beforehand, and compute in float64."""

from collections.abc import Callable, Iterator
from typing import Any, Literal

import jax
import jax.numpy as jnp
import numpy as np
from scipy.special import expit
from workload import Workload

from lemmalab.numerics.sgd import linear_sgd, network_sgd

jax.config.update("jax_enable_x64", True)


def agree(ours: Any, theirs: Any) -> bool:
    # The sums run in different orders, and the rounding builds up over the steps.
    return np.allclose(ours, theirs, rtol=1e-8, atol=1e-10)


def with_jax(step: Callable[..., Any], data: Any, start: Any, picks: Any) -> Callable[[], Any]:
    """jit(vmap(scan)), with its arguments already on the device."""

    def one_run(data: Any, start: Any, picks: Any) -> Any:
        return jax.lax.scan(lambda theta, i: (step(theta, data, i), None), start, picks)[0]

    all_runs = jax.jit(jax.vmap(one_run, in_axes=(None, 0, 1)))
    arguments = jax.device_put((data, start, picks))
    return lambda: jax.block_until_ready(all_runs(*arguments))


def linear(
    loss: Literal["logistic", "hinge"], n: int, p: int, runs: int, steps: int, target: float
) -> Workload:
    rng = np.random.default_rng(0)
    signed, start = rng.normal(size=(n, p)), rng.normal(size=(runs, p))
    picks = rng.integers(n, size=(steps, runs), dtype=np.uint32)
    size, ridge = 1 / (10 + p), 0.1 if loss == "hinge" else 0.0

    def step(theta: Any, signed: Any, i: Any) -> Any:
        z = signed[i]
        if loss == "logistic":
            return theta + size * jax.nn.sigmoid(-(z @ theta)) * z
        return (1 - 2 * ridge * size) * theta + jnp.where(z @ theta < 1, size, 0.0) * z

    def ours() -> Any:
        (last,) = linear_sgd(signed, start, picks, [steps], loss=loss, size=size, ridge=ridge)
        return last.theta

    def across_runs() -> Any:
        theta = start.copy()
        for chosen in picks:
            z = signed[chosen]
            margin = np.einsum("rp,rp->r", z, theta)
            z *= size * (expit(-margin) if loss == "logistic" else margin < 1)[:, None]
            if ridge:
                theta *= 1 - 2 * ridge * size
            theta += z
        return theta

    peers = {"JAX": with_jax(step, signed, start, picks)}
    if runs > 1 and target == 1:  # off the sheet's sizes, the best peer is not known beforehand
        peers["NumPy"] = across_runs
    return Workload(f"SGD, {loss}, N = {n}, p = {p}, runs = {runs}", ours, peers, agree, target)


def network(width: int, runs: int, steps: int, target: float) -> Workload:
    rng = np.random.default_rng(0)
    x = rng.normal(size=30)
    y = (x - 2) * np.cos(4 * x)
    start = rng.normal(size=(3, runs, width)) * np.array([4, 4, 0.05])[:, None, None]
    picks = rng.integers(len(x), size=(steps, runs), dtype=np.uint32)
    size = 0.007 * min(1, 50 / width)  # a wider network needs a shorter step to be stable

    def step(theta: Any, data: Any, i: Any) -> Any:
        (a, b, u), x, y = theta, data[0][i], data[1][i]
        hidden = jax.nn.sigmoid(a * x + b)
        error = size * (u @ hidden - y)
        inner = error * u * hidden * (1 - hidden)
        return a - inner * x, b - inner, u - error * hidden

    def ours() -> Any:
        return next(network_sgd(x, y, start, picks, [steps], size=size))

    def across_runs() -> Any:
        a, b, u = start.copy()
        for chosen in picks[:, :, None]:
            hidden = 1 / (1 + np.exp(-(a * x[chosen] + b)))
            error = size * (np.einsum("rp,rp->r", u, hidden)[:, None] - y[chosen])
            by_u = error * hidden
            inner = by_u * u * (1 - hidden)
            a -= inner * x[chosen]
            b -= inner
            u -= by_u
        return a, b, u

    peers = {"JAX": with_jax(step, (x, y), tuple(start), picks)}
    if runs > 1 and target == 1:
        peers["NumPy"] = across_runs
    name = f"SGD, two-layer net, width = {width}, runs = {runs}"
    return Workload(name, ours, peers, agree, target)


def workloads() -> Iterator[Workload]:
    for loss in ("logistic", "hinge"):
        for runs in (64, 1024):
            yield linear(loss, 30, 20, runs, steps=10_000, target=2)
        for runs in (1, 64, 1024):
            yield linear(loss, 10_000, 200, runs, steps=2**19 // runs, target=1)
            yield linear(loss, 5, 2, runs, steps=2**21 // runs, target=1)
    for runs in (1, 64, 1024):
        yield network(50, runs, steps=min(10_000, 2**21 // runs), target=2)
        yield network(8, runs, steps=2**19 // runs, target=1)
        yield network(1000, runs, steps=2**16 // runs, target=1)
