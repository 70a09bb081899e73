import numpy as np
from matplotlib.figure import Figure

from scopbench.explanation.logos import _logo


def test_letters_are_stacked_outward_from_zero_with_the_tallest_last():
    axes = Figure().subplots()
    _logo(axes, np.array([[2, -1, 0.5, -3], [0, 1e-9, 0, 1]]), "ACGT", first=7)
    boxes = [shape.get_extents() for shape in axes.collections[0].get_paths()]
    found = sorted((round((box.x0 + box.x1) / 2, 6), box.y0, box.y1) for box in boxes)
    expected = [(7, -4, -1), (7, -1, 0), (7, 0, 0.5), (7, 0.5, 2.5), (8, 0, 1)]
    np.testing.assert_allclose(found, expected, atol=1e-9)
    assert axes.get_ylim() == (-4, 2.5)
