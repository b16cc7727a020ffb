"""Minimising a convex loss from its gradient alone. Parameters are arrays of any shape."""

from collections import deque
from collections.abc import Callable, Iterator

from escher_ising.backend import Array
from escher_ising.errors import InputError
from isingprior.model import inner

type Map = Callable[[Array], Array]

LINE_TRIALS = 30
REMEMBERED_STEPS = 12


class NotConvergedError(InputError):
    """A fit did not reach its goal, so there is no model."""


def line_search(gradient_at: Map, x: Array, gradient: Array, step: Array) -> tuple[Array, Array]:
    """The new point and its gradient, with the step shortened until it does not overshoot."""
    for _ in range(LINE_TRIALS):
        new_gradient = gradient_at(x + step)
        down, up = -inner(gradient, step), inner(new_gradient, step)  # the slopes at both ends
        if up <= down / 2 or down <= 0:
            break
        step = step * max(down / (down + up), 0.1)  # to where the slope of a parabola is zero
    return x + step, new_gradient


def newton(
    gradient_at: Map, solve: Callable[[Array, Array], Array], x: Array, tolerance: float, steps: int
) -> tuple[Array, float]:
    """The point where no entry of the gradient exceeds the tolerance, and the largest entry.

    `solve(x, gradient)` is H⁻¹ gradient, with the Hessian H at x.
    """
    gradient = gradient_at(x)
    for _ in range(steps):
        if abs(gradient).max() <= tolerance:
            break
        step = -solve(x, gradient)
        step /= max(float(abs(step).max()), 1)  # far from the minimum H says little
        x, gradient = line_search(gradient_at, x, gradient, step)
    return x, float(abs(gradient).max())


def quasi_newton(gradient_at: Map, precondition: Map, x: Array) -> Iterator[tuple[Array, float]]:
    """L-BFGS (Nocedal 1980): each point in turn, and the gain g · H⁻¹ g expected from there."""
    history: deque[tuple[Array, Array]] = deque(maxlen=REMEMBERED_STEPS)
    gradient, scale = gradient_at(x), 1.0
    while True:
        step = -inverse_hessian_times(gradient, list(history), precondition, scale)
        yield x, -inner(gradient, step)
        new_x, new_gradient = line_search(gradient_at, x, gradient, step)
        move, change = new_x - x, new_gradient - gradient
        if inner(move, change) > 0:
            history.append((move, change))
            scale = inner(move, change) / inner(change, precondition(change))
        x, gradient = new_x, new_gradient


def inverse_hessian_times(
    vector: Array, history: list[tuple[Array, Array]], precondition: Map, scale: float
) -> Array:
    """The preconditioner, corrected to take each change of gradient to the move that caused it."""
    if not history:
        return scale * precondition(vector)
    move, change = history[-1]
    curvature = inner(move, change)
    along = inner(move, vector) / curvature
    rest = inverse_hessian_times(vector - along * change, history[:-1], precondition, scale)
    return rest + (along - inner(change, rest) / curvature) * move
