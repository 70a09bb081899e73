import json
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from trained import detector, training_set, withheld

from scopbench.detectors import Detector, load_model, save_model
from scopbench.errors import InputError
from scopbench.methods.mismatch import MismatchSVM
from scopbench.registry import FOR_PROTEINS, STORABLE
from scopbench.tables import read_table

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.mark.parametrize("method", FOR_PROTEINS)
def test_a_stored_model_is_the_trained_one(method, tmp_path):
    save_model(detector(method), tmp_path / "model")
    [loaded] = load_model(tmp_path / "model")
    for ask in (Detector.decision_function, Detector.evalues):
        assert np.array_equal(ask(loaded, withheld()), ask(detector(method), withheld()))
    save_model(loaded, tmp_path / "again")
    assert (tmp_path / "again").read_bytes() == (tmp_path / "model").read_bytes()


@pytest.mark.parametrize("method", STORABLE)
def test_a_model_of_format_1_gives_the_figures_that_it_gave(method):
    library = load_model(FIXTURES / "format-1" / f"{method}.model")
    expected = read_table(FIXTURES / "format-1.tsv").query("method == @method")
    sequences = list(expected["sequence"])
    assert library.scores(sequences)[:, 0] == pytest.approx(expected["score"], rel=1e-4, abs=1e-5)
    assert library.evalues(sequences)[:, 0] == pytest.approx(expected["evalue"], rel=0.01)


@pytest.fixture
def saved(tmp_path):
    save_model(detector("fisher"), tmp_path / "model")
    return tmp_path / "model"


def members_of(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewrite(path, members):
    with ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


def edit(path, change):
    members = members_of(path)
    index = json.loads(members["model.json"])
    change(index)
    rewrite(path, members | {"model.json": json.dumps(index)})


def test_a_model_tells_nothing_of_where_it_was_made(saved):
    assert not any(b"pytest" in content for content in members_of(saved).values())


def test_a_newer_format_is_refused(saved):
    edit(saved, lambda index: index.update(version=2, models=None))
    with pytest.raises(InputError, match=r"has format version 2, .* Upgrade"):
        load_model(saved)


def test_a_file_that_is_cut_or_changed_is_refused_or_unharmed(tmp_path):
    path, random = tmp_path / "model", np.random.default_rng(0)
    save_model(detector("hmm"), path)
    whole, expected = path.read_bytes(), detector("hmm").evalues(withheld()[:3])
    for size in (0, 1, 30, len(whole) // 2, len(whole) - 1):
        path.write_bytes(whole[:size])
        with pytest.raises(InputError, match="not a model"):
            load_model(path)
    for place in [*random.integers(len(whole), size=50), *range(len(whole) - 120, len(whole))]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x5A]) + whole[place + 1 :])
        try:
            library = load_model(path)
        except InputError:
            continue
        assert library.evalues(withheld()[:3])[:, 0] == pytest.approx(expected)


@pytest.mark.parametrize(
    "change",
    [
        lambda model: model.update(method="os:system"),
        lambda model: model.pop("calibration"),
        lambda model: model["settings"].update(C=-1),
        lambda model: model["state"]["experts"][0].update(weights=[1.0]),
    ],
)
def test_parts_that_do_not_fit_are_refused(saved, change):
    edit(saved, lambda index: change(index["models"][0]))
    with pytest.raises(InputError, match="is damaged"):
        load_model(saved)


def test_a_pickle_is_never_opened(saved):
    members, pickled = members_of(saved), BytesIO()
    np.save(pickled, np.array([{}], object))
    rewrite(saved, members | {next(x for x in members if x.endswith("npy")): pickled.getvalue()})
    with pytest.raises(InputError, match="allow_pickle=False"):
        load_model(saved)


def test_a_method_that_cannot_be_stored_leaves_the_old_file(saved):
    class Mine(MismatchSVM):
        pass

    before = saved.read_bytes()
    with pytest.raises(InputError, match="Mine cannot be stored"):
        save_model(Detector(Mine()).fit(*training_set()), saved)
    assert [file.read_bytes() for file in saved.parent.iterdir()] == [before]


def test_a_folder_is_a_library(saved):
    save_model(detector("hmm"), saved.with_name("other"))
    assert load_model(saved.parent).names == ["fisher 1.41.1.5", "hmm 1.41.1.5"]
