"""What every registered method promises."""

from dataclasses import replace
from functools import cache
from itertools import compress
from pkgutil import resolve_name

import numpy as np
import pytest
from samples import database, demo, needs_esm, needs_programs, thin_esm
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_score

from scopbench.datasets.dataset import Dataset, Role
from scopbench.errors import InputError
from scopbench.evaluation.metrics import roc
from scopbench.methods.homologs import HomologMethod
from scopbench.registry import METHODS
from scopbench.representations.homologs import HomologSearch
from scopbench.representations.store import TileStore
from scopbench.scoring import score_tasks


def uses_database(name):
    return "homologs" in resolve_name(METHODS[name].path)().get_params()


NAMES = [
    pytest.param(
        name, marks=[needs_programs] * uses_database(name) + [needs_esm] * entry.pretrained
    )
    for name, entry in METHODS.items()
]
pytestmark = pytest.mark.parametrize("name", NAMES)
ODD_SEQUENCES = ["", "A", "GGLSL", "XXXXXXXX", "mkvBZUOlaew*", "W" * 3000]


@cache
def small_dataset():
    """The EF-hands, against a third of the demo's negatives."""
    task = next(task for task in demo().tasks if task.family == "1.41.1.5")
    roles = task.roles.copy()
    negatives = task.having(Role.TRAIN_NEGATIVE, Role.TEST_NEGATIVE)
    roles[np.setdiff1d(negatives, negatives[::3])] = Role.UNUSED
    return Dataset(demo().domains, [replace(task, roles=roles)]).compact()


def example():
    dataset = small_dataset()
    [task] = dataset.tasks
    return dataset.sequences(task.train), task.labels(task.train), dataset.sequences(task.test)


def new(name):
    method = resolve_name(METHODS[name].path)()
    if METHODS[name].pretrained:
        small = {"model": thin_esm(), "models": [thin_esm()]}
        method.set_params(**{key: small[key] for key in small.keys() & method.get_params()})
    return method.set_params(homologs=database()) if uses_database(name) else method


@cache
def trained(name):
    X, y, test = example()
    model = new(name).fit(X, y)
    return model, model.decision_function(test)


def tolerance(name):
    """A network's rounding depends on the shape of its batch."""
    return {"atol": 1e-3} if METHODS[name].pretrained else {"rtol": 1e-9}


def parts_first(representations):
    parts = (part for whole in representations for part in parts_first(whole.parts().values()))
    return dict.fromkeys([*parts, *representations])


def test_it_finds_an_easy_family(name):
    [task] = small_dataset().tasks
    scores, positive = trained(name)[1], task.labels(task.test) == 1
    assert roc(scores[positive], scores[~positive]) > (0.5 if name == "length" else 0.9)


def test_a_score_does_not_depend_on_the_other_test_sequences(name):
    (model, scores), test = trained(name), example()[2]
    few = model.decision_function([*test[::-7], *ODD_SEQUENCES])[: len(test[::-7])]
    np.testing.assert_allclose(few, scores[::-7], **tolerance(name))


def test_the_order_and_case_of_the_training_set_change_nothing(name):
    X, y, test = example()
    model = new(name).fit([x.lower() for x in X[::-1]], np.where(y[::-1], "yes", "no"))
    np.testing.assert_array_equal(model.decision_function(test), trained(name)[1])
    assert set(model.predict(test)) <= {"yes", "no"}


def test_odd_sequences_train_and_get_finite_scores(name):
    X, y, _ = example()
    odd = ODD_SEQUENCES[:-1]
    model = new(name).fit(X + odd * 2, [*y, *[1] * len(odd), *[0] * len(odd)])
    assert np.isfinite(model.decision_function(ODD_SEQUENCES)).sum() == len(ODD_SEQUENCES)
    assert model.decision_function([]).shape == (0,)


def test_a_sequence_with_no_known_residue_ranks_last(name):
    model, scores = trained(name)
    assert model.decision_function(["", "X" * 150, "bzx"]).max() < scores.min()


def test_permuting_the_test_labels_changes_no_score(name):
    dataset = small_dataset()
    [task] = dataset.tasks
    roles = task.roles.copy()
    roles[task.test] = np.random.default_rng(0).permutation(roles[task.test])
    assert (roles != task.roles).any()
    permuted = Dataset(dataset.domains, [replace(task, roles=roles)])
    scores = score_tasks(new(name), permuted).scores
    assert scores["id"].tolist() == dataset.ids(task.test)
    np.testing.assert_array_equal(scores["score"], trained(name)[1])


def test_the_benchmark_measures_the_very_method_that_users_train(name, tmp_path):
    method, dataset, tiles = new(name), small_dataset().blind(), []
    for representation in parts_first(method.representations()):
        from_parts = TileStore(dataset, tiles).open(representation)
        for tile in range(3):
            tiles.append(tmp_path / representation.key / str(tile))
            from_parts.write_tile(dataset, tile, 3, tiles[-1])
    # A method that needs a representation twice is handed its tiles twice.
    scores = score_tasks(method, dataset, tiles=tiles * 2).scores["score"]
    np.testing.assert_allclose(scores, trained(name)[1], **tolerance(name))


def test_only_training_positives_bring_homologs_into_training(name, monkeypatch):
    (X, y, _), searches, align = example(), [], HomologSearch.align
    monkeypatch.setattr(
        HomologSearch, "align", lambda self, Z: searches.extend(Z) or align(self, Z)
    )
    model = new(name).fit(X, y)
    assert bool(searches) == uses_database(name)
    allowed = compress(X, y) if isinstance(model, HomologMethod) else X
    assert set(searches) <= set(allowed)


def test_it_is_a_scikit_learn_classifier(name):
    X, y, _ = example()
    assert cross_val_score(new(name), X, y, cv=2, scoring="roc_auc").mean() > 0.7
    with pytest.raises(NotFittedError):
        clone(trained(name)[0]).predict(X)


def test_one_class_is_refused(name):
    with pytest.raises(InputError, match="2 labels"):
        new(name).fit(["MKW", "MKV"], [1, 1])


def test_each_setting_is_checked(name):
    for setting in new(name).get_params():
        with pytest.raises(InputError, match=f"^{setting} must be"):
            new(name).set_params(**{setting: {"nonsense"}}).check_settings()
