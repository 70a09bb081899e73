import numpy as np
import pytest

from scopbench.learners.perceptron import train_perceptron


def slow_perceptron(points, signs, epochs, margin, seed):
    """In the space of the features, averaging the weight vector after every visit."""
    random = np.random.RandomState(seed)
    weights, history, mistakes = np.zeros(points.shape[1]), [], []
    for _ in range(epochs):
        for example in random.permutation(len(points)):
            if signs[example] * (weights @ points[example]) <= margin:
                weights = weights + signs[example] * points[example]
                mistakes.append(example)
            history.append(weights)
    return np.mean(history, axis=0), mistakes


@pytest.mark.parametrize(("seed", "margin"), [(0, 0), (1, 0), (2, 0.1), (3, 2)])
def test_equals_the_plain_algorithm_and_computes_only_the_rows_of_its_mistakes(seed, margin):
    points = np.random.default_rng(seed).normal(size=(120, 6))
    positive = points[:, 0] + 0.4 * points[:, 1] ** 2 > 1.2
    with_bias = np.column_stack([points, np.ones(120)])
    weights, mistakes = slow_perceptron(with_bias, np.where(positive, 1, -1), 5, margin, seed)

    kernel, asked = points @ points.T, []
    model, count = train_perceptron(
        lambda rows: asked.extend(rows) or kernel[rows],
        positive,
        epochs=5,
        margin=margin,
        seed=seed,
    )
    np.testing.assert_allclose(model(kernel[model.support]), with_bias @ weights, atol=1e-10)
    assert count == len(mistakes)
    assert sorted(asked) == sorted(set(mistakes)) == model.support.tolist()
