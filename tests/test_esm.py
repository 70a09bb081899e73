import os
import shutil

import numpy as np
import pytest
from project import Project
from samples import SMALL_ESM, demo_family, needs_esm, on_one_thread, random_protein, thin_esm
from scipy.fft import dct

from scopbench import esm
from scopbench.errors import InputError
from scopbench.methods.esm import EmbeddingSVM
from scopbench.tables import read_table


def alone(sequence, layer=6):
    """Each residue's embedding, with no batch and no padding."""
    from transformers import AutoModel, AutoTokenizer

    tokens = AutoTokenizer.from_pretrained(SMALL_ESM)(sequence, return_tensors="pt")
    assert tokens["input_ids"].shape == (1, len(sequence) + 2)
    outputs = AutoModel.from_pretrained(SMALL_ESM)(**tokens, output_hidden_states=True)
    states = outputs.last_hidden_state if layer == 6 else outputs.hidden_states[layer]
    return states[0, 1:-1].detach().numpy()


@needs_esm
def test_batches_give_each_sequences_own_mean():
    X = ["W", *demo_family("1.4.1.1")[:2], "GGXLSL"]
    expected = [np.zeros(320), *(alone(x).mean(axis=0) for x in X)]
    np.testing.assert_allclose(esm.embed(["", *X], SMALL_ESM), expected, atol=1e-4)


@needs_esm
def test_the_number_of_threads_changes_nothing(monkeypatch):
    X = demo_family("1.4.1.1")
    monkeypatch.setitem(esm._RESIDUES_AT_ONCE, "cpu", max(map(len, X)))
    np.testing.assert_array_equal(on_one_thread(esm.embed, X, SMALL_ESM), esm.embed(X, SMALL_ESM))


@needs_esm
def test_a_sequence_past_the_window_is_read_whole_in_equal_parts():
    long = random_protein(np.random.default_rng(0), 1025)
    expected = np.vstack([alone(long[:512]), alone(long[512:])]).mean(axis=0)
    np.testing.assert_allclose(esm.embed([long], SMALL_ESM)[0], expected, atol=1e-4)


@needs_esm
def test_the_tilt_of_a_middle_layer_runs_over_the_whole_sequence():
    long = random_protein(np.random.default_rng(0), 1025)
    states = np.vstack([alone(long[:512], layer=3), alone(long[512:], layer=3)])
    expected = dct(states, axis=0)[:2].ravel() / (2 * len(long))
    np.testing.assert_allclose(esm.embed([long], SMALL_ESM, 0.5, 2)[0], expected, atol=1e-4)


@needs_esm
def test_the_workflow_takes_a_folder_and_says_what_the_model_has_seen(tmp_path):
    project = Project(tmp_path)
    shutil.copytree(thin_esm(), project.folder / "my model")
    (project.folder / "tasks").mkdir()
    positives, negatives = demo_family("1.41.1.5"), demo_family("1.4.1.1")
    for half, split in enumerate(("train", "test")):
        records = [f">1\n{x}\n" for x in positives[half::2]] + [
            f">0\n{x}\n" for x in negatives[half::2]
        ]
        (project.folder / f"tasks/{split}.fa").write_text("".join(records))
    config = ["labelled=tasks", "methods=[esm]", "settings={esm: {model: my model}}", "shards=1"]
    assert "has seen the test sequences" in project.run("--config", *config)
    assert read_table(project.folder / "results/custom/summary.tsv").loc[0, "roc"] > 0.95
    changed = project.folder / "my model/config.json"
    changed.write_text(changed.read_text() + " ")
    os.utime(changed, (0, 0))  # as when an older model is moved in
    assert "rule compute_tile" in project.run("--dry-run", "--config", *config)


@needs_esm
def test_a_folder_with_no_model_is_named(tmp_path):
    with pytest.raises(InputError, match="cannot be loaded"):
        esm.embed(["MKW"], str(tmp_path))


@pytest.mark.parametrize("path", ["/no/such/folder", "~nobody9/model", __file__])
def test_a_path_that_is_no_folder_is_refused_at_once(path):
    with pytest.raises(InputError, match="is no folder"):
        EmbeddingSVM(model=path).check_settings()


def test_without_the_extra_the_error_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(esm, "find_spec", lambda _: None)
    with pytest.raises(InputError, match="make esm"):
        EmbeddingSVM().check_settings()
