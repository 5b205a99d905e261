import numpy as np

from forecasting.structural.model import kernel


def precompile() -> None:
    """Compiles the kernel, by filtering and smoothing a few values with a level and a slope."""
    count, size = 3, 2
    columns, kept, steps = np.ones((count, size)), np.ones(size), np.ones((count, size + 1))
    surprises, spreads, gains = kernel.forward(np.ones(count), columns, kept, steps, np.zeros(size), np.eye(size))
    kernel.backward(columns, kept, surprises, spreads, gains)
    kernel.accumulate(np.zeros(size), np.ones((count, size)), kept)
    kernel.responses(columns, kept, spreads, gains)
