"""Stochastic gradient descent (§3)."""

from escher101.network.layers import Arrays


def sgd_step(
    parameters: Arrays, velocities: Arrays, gradients: Arrays, rate: float, momentum: float = 0.9
) -> None:
    """v ← μ·v + g, then w ← w − rate·(g + μ·v), in place. The velocities start at zero.

    Open choice: the paper gives no momentum μ, and Keras's default is 0. This is Nesterov's.
    """
    for name, w in parameters.items():
        v, g = velocities[name], gradients[name]
        v *= momentum
        v += g
        w -= rate * (g + momentum * v)


def clip_norm(gradients: Arrays, most: float) -> None:
    """g ← g · min(1, most / |g|), in place, with one norm for all the gradients.

    Open choice: the paper mentions no clipping, which is Keras's `clipnorm`. At its first rate the
    loss grows sharp enough to spike, and the momentum of one spike can leave a whole layer dead.
    """
    norm = sum(g.ravel() @ g.ravel() for g in gradients.values()) ** 0.5
    factor = most / norm.clip(min=most)
    for g in gradients.values():
        g *= factor
