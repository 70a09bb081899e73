"""Jaakkola's Figure 1: how one task divides the classification into training and test sets."""

from textwrap import wrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from scopbench.datasets.dataset import Dataset, Role, Task, above, fold_of, superfamily_of
from scopbench.figures.style import GREY
from scopbench.words import counted

# Name, column, fill and outline. Positives are purple and negatives grey, which no curve is.
_SETS = {
    Role.TEST_POSITIVE: ("Test\npositives", 0, "#d9c2ea", "dashed"),
    Role.TRAIN_POSITIVE: ("Training\npositives", 1, "#d9c2ea", "solid"),
    Role.TRAIN_NEGATIVE: ("Training\nnegatives", 3, "#e4e4e4", "solid"),
    Role.TEST_NEGATIVE: ("Test\nnegatives", 4, "#e4e4e4", "dashed"),
}
_LEVELS = ("Family", "Superfamily", "Fold")
_ROOT = (2.5, 4)

type _Point = tuple[float, float]


def draw_split(figure: Figure, dataset: Dataset, task: Task, title: str) -> None:
    """The four sets, under the hierarchy if the task follows it."""
    axes = figure.subplots()
    axes.set(xlim=(-1.15, 4.55), ylim=(-0.6, 4.3), title=title)
    axes.set_axis_off()
    families = {role: {dataset.domains[i].family for i in task.having(role)} for role in _SETS}
    if withheld := _withheld(families):
        for height, level in enumerate(_LEVELS, start=1):
            axes.text(-1.15, height, level, va="center", color=GREY)
        _node(axes, "All", _ROOT)
        _draw_positives(axes, families, withheld, dataset.names)
        _draw_negatives(axes, families)
    else:
        axes.set(xlim=(-0.55, 4.55), ylim=(-0.6, 2.8))
        _node(axes, "Dataset", (2, 2.5))
    for role, (name, column, fill, outline) in _SETS.items():
        text = f"{name}\n{counted(len(task.having(role)), 'domain')}"
        parent = (column, 1) if withheld else (2, 2.5)
        _node(axes, text, (column, -0.1), parent, fill=fill, outline=outline)


def _withheld(families: dict[Role, set[str]]) -> str | None:
    """The family or superfamily that is tested, if the rest of its parent is trained on."""
    negatives = families[Role.TRAIN_NEGATIVE] | families[Role.TEST_NEGATIVE]
    for height in (0, 1):
        withheld, *others = _groups(families[Role.TEST_POSITIVE], height)
        trained = _groups(families[Role.TRAIN_POSITIVE], height)
        if (
            not others
            and withheld not in trained
            and _groups(trained, 1) == {above(withheld, 1)}
            and above(withheld, 2 - height) not in _groups(negatives, 2)
        ):
            return withheld
    return None


def _draw_positives(
    axes: Axes, families: dict[Role, set[str]], withheld: str, names: dict[str, str]
) -> None:
    def named(code: str) -> str:
        return "\n".join([code, *wrap(names.get(code, ""), 20, max_lines=2, placeholder="...")])

    trained = families[Role.TRAIN_POSITIVE]
    fold, superfamily = (1.25, 3), (0.5, 2)
    _node(axes, named(fold_of(min(trained))), fold, _ROOT)
    if withheld not in families[Role.TEST_POSITIVE]:
        _node(axes, named(withheld), (0, 2), fold)
        _node(axes, counted(len(_groups(trained, 1)), "other\nsuperfamily"), (1, 2), fold)
        _node(axes, counted(len(families[Role.TEST_POSITIVE]), "family"), (0, 1), (0, 2))
        _node(axes, counted(len(trained), "family"), (1, 1), (1, 2))
    else:
        _node(axes, named(superfamily_of(withheld)), superfamily, fold)
        _node(axes, "any others:\nnot used", (2, 2), fold, outline="dotted")
        _node(axes, named(withheld), (0, 1), superfamily)
        _node(axes, counted(len(trained), "other\nfamily"), (1, 1), superfamily)


def _draw_negatives(axes: Axes, families: dict[Role, set[str]]) -> None:
    negatives = (Role.TRAIN_NEGATIVE, Role.TEST_NEGATIVE)
    folds = [_groups(families[role], 2) for role in negatives]
    shared = bool(folds[0] & folds[1])
    if shared:
        _node(axes, f"{len(folds[0] | folds[1])} other folds,\ndivided below", (3.5, 3), _ROOT)
    for role, own_folds in zip(negatives, folds, strict=True):
        column = _SETS[role][1]
        if not shared:
            _node(axes, counted(len(own_folds), "other\nfold"), (column, 3), _ROOT)
        text = counted(len(families[role]), "family")
        _node(axes, text, (column, 1), (3.5 if shared else column, 3))


def _groups(codes: set[str], height: int) -> set[str]:
    return {above(code, height) for code in codes}


def _node(
    axes: Axes,
    text: str,
    at: _Point,
    parent: _Point | None = None,
    *,
    fill: str = "white",
    outline: str = "solid",
) -> None:
    box = {"boxstyle": "round,pad=0.45", "fc": fill, "ec": "#333333", "lw": 0.8, "ls": outline}
    axes.text(*at, text, ha="center", va="center", fontsize=8, bbox=box)
    if parent is not None:
        elbow = parent[1] - 0.5
        xs, ys = (parent[0], parent[0], at[0], at[0]), (parent[1], elbow, elbow, at[1])
        axes.plot(xs, ys, color=GREY, linewidth=0.8)
