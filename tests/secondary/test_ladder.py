import numpy as np
import pytest
from project import Project
from samples import SMALL_ESM, database, demo, needs_esm, needs_programs, random_protein

from scopbench.errors import InputError
from scopbench.secondary.chains import Chain, read_chains, without_leaks, write_chains
from scopbench.secondary.counts import CountScores
from scopbench.secondary.ladder import RUNGS
from scopbench.secondary.measures import calibration, q3, sov, summary
from scopbench.secondary.predictor import Prediction, load_predictor
from scopbench.tables import read_table

FAVOURED = {"H": "AAELLKMQGV", "E": "VVIIYFTWAG", "L": "GGPPDNSSAV"}


def simulated(count, seed=0):
    random, chains = np.random.default_rng(seed), []
    for number in range(count):
        runs = [(str(x), int(random.integers(3, 9))) for x in random.choice(list(FAVOURED), 8)]
        sequence = "".join(random_protein(random, n, FAVOURED[x]) for x, n in runs)
        chains.append(Chain(str(number), sequence, "".join(x * n for x, n in runs)))
    return chains


def accuracy(predictor):
    chains = simulated(10, seed=1)
    return summary(chains, predictor.predict(chain.sequence for chain in chains))["q3"]


def test_each_rung_learns_and_the_hmms_learn_more():
    found = {x: accuracy(RUNGS[x](simulated(300))) for x in list(RUNGS)[:6]}
    assert min(found.values()) > 75
    assert min(found["simple-hmm"], found["hmm"]) > found["chou-fasman"] + 3


@pytest.mark.parametrize(
    "rung",
    [pytest.param("hmm-profiles", marks=needs_programs), pytest.param("hmm-esm", marks=needs_esm)],
)
def test_a_model_with_outside_data_is_stored_and_used(rung, tmp_path):
    homologs = database() if rung == "hmm-profiles" else None
    predictor = RUNGS[rung](
        simulated(90), most_chains=80, homologs=homologs, esm=SMALL_ESM, epochs=15
    )
    predictor.scores.save(tmp_path / "model.npz")
    assert accuracy(load_predictor(tmp_path / "model.npz", homologs)) == accuracy(predictor) > 75


def test_the_scores_of_counts_are_chou_and_fasmans_propensities():
    scores = CountScores.fit(["AAAG" * 50_000], np.tile([0, 0, 1, 1], 50_000), 2, 0, False)
    assert np.exp(scores(["A"])[0]) == pytest.approx([4 / 3, 2 / 3], abs=0.01)


def test_duplicates_and_relatives_of_test_chains_are_removed():
    a, b, c = (next(d.sequence for d in demo().domains if d.family.startswith(x)) for x in "123")
    training = [Chain(str(n), x, "") for n, x in enumerate([a, b, b, c[5:] + "GG", "MKW"])]
    kept, counts = without_leaks(training, [Chain("c", c, ""), Chain("short", "MKW", "")])
    assert [chain.id for chain in kept] == ["0", "1"]
    assert counts == {"given": 5, "duplicates": 1, "linked": 2, "kept": 2}


def test_the_measures_on_a_case_worked_by_hand():
    # The coils score 1 / 3 and 1. The helix scores (2 + 1) / 10 and (5 + 2) / 10.
    true, predicted = ["CHHHHHHHHHHC"], ["CCCHHCHHHHHC"]
    assert q3(true, predicted) == 75
    assert sov(true, predicted) == pytest.approx(100 * (1 / 3 + 1 + 3 + 7) / (1 + 1 + 20))
    chains, confidence = [Chain("a", "AAAA", "GBHS")], np.array([0.85, 0.8, 1, 0.4])
    predictions = [Prediction("HCHC", confidence, None, None)]
    measures = summary(chains, predictions)
    assert [measures[x] for x in ("q3", "q3_strict", "q_h", "q_e", "q_c")] == [75, 75, 100, 0, 100]
    table = calibration(chains, predictions)[["least", "right", "residues"]]
    assert table.to_numpy().tolist() == [[0.4, 1, 1], [0.8, 0.5, 2], [0.9, 1, 1]]


def test_a_row_whose_states_do_not_fit_is_named(tmp_path):
    (tmp_path / "chains.csv").write_text("id,len,input,expected\n1,3,MKW,LLH\n2,3,MKW,LL\n")
    with pytest.raises(InputError, match="line 3: each residue needs"):
        read_chains(tmp_path / "chains.csv")


def test_the_workflow_builds_a_model_that_can_be_used(tmp_path, monkeypatch):
    project, mirror = Project(tmp_path), tmp_path / "mirror" / "mine"
    write_chains(simulated(200), mirror / "a.tsv")
    write_chains(simulated(10, seed=1), mirror / "b.tsv")
    monkeypatch.setenv("SCOPBENCH_MIRROR", str(mirror.parent))
    (project.code / "config/secondary.yaml").write_text(
        "secondary: {folder: mine, methods: [gor, hmm], most_chains: 9, esm: none,"
        " train: {file: a.tsv, urls: []}, test: {file: b.tsv, urls: []}}"
    )
    project.run("secondary")
    results = project.folder / "results" / "secondary"
    table = read_table(results / "summary.tsv").set_index("method")
    assert table["q3"]["hmm"] == pytest.approx(
        accuracy(load_predictor(results / "hmm/model.npz")), 1e-4
    )
    assert table["q3"].min() > 75
    assert (results / "calibration.png").exists()
