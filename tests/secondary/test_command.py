import numpy as np
import pytest
from samples import random_protein
from trained import command, rows, write_fasta

from scopbench.secondary.predictor import Predictor, load_predictor

# Ubiquitin (UniProt P0CG48), whose helix is residues 23 to 34 and whose first strand 2 to 7.
UBIQUITIN = "MQIFVKTLTGKTITLEVEPSDTIENVKAKIQDKEGIPPDQQRLIFAGKQLEDGRTLSDYNIQKESTLHLVLRLRGG"


@pytest.fixture
def fasta(tmp_path):
    (tmp_path / "in.fa").write_text(f'>=ubi"q a note\n{UBIQUITIN.lower()}\n')
    return tmp_path / "in.fa"


def test_the_bundled_model_knows_ubiquitin():
    [prediction] = load_predictor().predict([UBIQUITIN])
    assert prediction.structure[23:32] == "H" * 9
    assert prediction.structure[2:6] == "EEEE"


def test_the_formats_agree(fasta, tmp_path):
    [prediction] = load_predictor().predict([UBIQUITIN])
    table = rows(command("secondary", fasta, "--pictures", tmp_path / "plots").stdout)
    assert list(table[0]) == ["id", "position", "residue", "state", "confidence"]
    assert (table[-1]["id"], table[-1]["position"]) == ('"\'=ubi""q"', "76")
    assert ["".join(row[x] for row in table) for x in ("residue", "state")] == [
        UBIQUITIN,
        prediction.structure,
    ]
    assert [float(row["confidence"]) for row in table] == pytest.approx(
        prediction.confidence, abs=6e-4
    )
    assert (tmp_path / "plots/1-_ubi_q.png").exists()

    segments = rows(command("secondary --format segments", fasta).stdout)
    assert (
        "".join(x["state"] * (int(x["end"]) - int(x["start"]) + 1) for x in segments)
        == prediction.structure
    )
    tenths = "".join(str(min(int(10 * x), 9)) for x in prediction.confidence)
    lines = ['>=ubi"q a note', UBIQUITIN, prediction.structure, tenths]
    assert command("secondary --format fasta", fasta).stdout.splitlines() == lines


@pytest.mark.parametrize("options", ["", "--viterbi"])
def test_one_residue_35000_and_nothing_but_x(tmp_path, options):
    sequences = ["M", random_protein(np.random.default_rng(0), 35_000), "X" * 80]
    table = rows(command(f"secondary {options}", write_fasta(tmp_path / "in.fa", sequences)).stdout)
    assert len(table) == 35_081
    assert all(0 <= float(row["confidence"]) <= 1 for row in table)
    assert {row["state"] for row in table} == set("HEC")
    assert np.median([float(row["confidence"]) for row in table[-80:]]) < 0.5


def test_a_prediction_does_not_depend_on_its_neighbours():
    predictor = load_predictor()
    alone, [empty, _, among, _] = (
        predictor.predict([UBIQUITIN])[0],
        predictor.predict(["", "W" * 9, UBIQUITIN, "P"]),
    )
    assert among.posteriors == pytest.approx(alone.posteriors, abs=1e-5)
    assert (empty.structure, empty.segments(), predictor.predict([])) == ("", [], [])


def test_a_fault_is_named(fasta, tmp_path):
    np.savez(tmp_path / "newer.npz", version=2)
    for options, message in {
        ("--model", fasta): "no model of secondary structure",
        ("--model", tmp_path / "newer.npz"): "newer format version 2",
        ("--homologs", fasta): "goes with a model of hmm-profiles",
        ("--output", fasta): "would be overwritten",
    }.items():
        assert message in command("secondary", fasta, *options, status=1).stderr
    fasta.write_text(">a\nGATTACA\n")
    done = command("secondary", fasta, status=1)
    assert ("looks like DNA" in done.stderr, done.stdout) == (True, "")


def test_scores_of_ones_own_may_have_any_offset():
    ours = load_predictor()
    [expected], [found] = (
        x.predict([UBIQUITIN]) for x in (ours, Predictor(ours.hmm, lambda X: ours.scores(X) - 60))
    )
    assert found.posteriors == pytest.approx(expected.posteriors, abs=1e-4)
