import shutil
import tempfile

import numpy as np
import pytest
from samples import demo, demo_family

from scopbench import blast
from scopbench.errors import InputError
from scopbench.representations.blast import BlastScores

SETTINGS = {"cutoff": 10_000, "database_size": 1_000_000}


def search(queries, subjects, **changes):
    return blast.blast_evalues(queries, subjects, **{**SETTINGS, **changes})


def test_an_evalue_does_not_depend_on_the_other_subjects():
    queries, subjects = demo_family("1.41.1.5")[:2], [d.sequence for d in demo().domains]
    whole = search(queries, subjects)
    assert 50 < np.isfinite(whole).sum() < whole.size
    assert whole[np.isfinite(whole)].max() <= 10_000
    np.testing.assert_allclose(search(queries, subjects[::9]), whole[:, ::9], rtol=0.02)


def test_the_score_of_a_very_strong_hit_does_not_depend_on_them_either():
    subjects = demo().distinct()
    queries = [max(subjects, key=len)[:length] for length in range(200, 270, 3)]
    scores = BlastScores(10, 3_000_000)
    alone = [scores.against([query])([query]).item() for query in queries]
    assert min(alone) < max(alone) == alone[-1]
    np.testing.assert_allclose(scores.against(queries + subjects)(queries).diagonal(), alone)


def test_more_than_500_hits_are_kept():
    query = demo_family("1.4.1.1")[0]
    assert (search([query], [query] * 600) < 1e-20).all()


def test_sequences_with_nothing_to_align_have_no_hit():
    query = demo_family("1.4.1.1")[0]
    found = np.isfinite(search(["", "XXX", "A", query], ["", "XXX", query]))
    assert np.argwhere(found).tolist() == [[3, 2]]


def test_a_temporary_folder_may_have_spaces(tmp_path, monkeypatch):
    (tmp_path / "my files").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "my files"))
    query = demo_family("1.4.1.1")[0]
    assert search([query], [query])[0, 0] < 1e-20


@pytest.mark.skipif(not shutil.which("blastp"), reason="needs BLAST+ on PATH; .ci/run installs it")
def test_the_program_agrees_with_the_library(monkeypatch):
    queries, subjects = demo_family("3.32.1.8")[:3], [d.sequence for d in demo().domains]
    by_library = search(queries, subjects)
    monkeypatch.setattr(blast, "_has_library", lambda: False)
    by_program = search(queries, subjects)
    clear = by_library < 1000
    assert clear.sum() > 50
    # The program prints few digits.
    np.testing.assert_allclose(by_program[clear], by_library[clear], rtol=0.05)


def test_with_neither_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr(blast, "_has_library", lambda: False)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match="ncbi-blast"):
        search(["MKW"], ["MKW"])
