import numpy as np
from matplotlib.patches import FancyArrowPatch, Rectangle
from matplotlib.path import Path

from attnproof import bp
from attnproof.bp.plots import plot_posteriors
from attnproof.layout import lay_out


def points_along(path):
    return np.concatenate([piece(np.linspace(0, 1, 40)) for piece, _ in path.iter_bezier()])


def crossed(points, boxes):
    """The boxes, each a centre and a size, that have one of the points well inside."""
    return [
        name
        for name, (centre, size) in boxes.items()
        if (abs(points - centre) < np.array(size) / 2 - 2).all(1).any()
    ]


def curve_of(route):
    return Path(route.curve, [Path.MOVETO] + [Path.CURVE4] * (len(route.curve) - 1))


def test_an_edge_goes_around_the_box_that_a_straight_line_would_cross():
    names = ["a", 'b" -> <c', "c"]
    sizes = dict.fromkeys(names, (200, 30))
    layout = lay_out(sizes, [names[:2], names[1:], names[::2]])
    boxes = {name: (centre, sizes[name]) for name, centre in layout.centres.items()}
    straight = np.linspace(layout.centres["a"], layout.centres["c"], 50)
    assert crossed(straight, boxes) == names
    assert [crossed(points_along(curve_of(route)), boxes) for route in layout.routes] == [[]] * 3


def test_no_arrow_of_a_network_passes_behind_a_box():
    panel = plot_posteriors(bp.compile(bp.read("asia")), {}).axes[0]
    frames = [p for p in panel.patches if isinstance(p, Rectangle) and p.get_fc()[:3] == (1, 1, 1)]
    boxes = {k: (p.get_center(), (p.get_width(), p.get_height())) for k, p in enumerate(frames)}
    arrows = [p.get_path() for p in panel.patches if isinstance(p, FancyArrowPatch)]
    assert (len(boxes), len(arrows)) == (8, 8)
    assert [crossed(points_along(arrow), boxes) for arrow in arrows] == [[]] * 8
