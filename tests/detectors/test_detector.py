from dataclasses import replace

import numpy as np
import pytest
from samples import demo, random_protein
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from trained import detector, training_set, withheld

from scopbench.alphabet import AMINO_ACIDS
from scopbench.blosum import background
from scopbench.datasets.dataset import Dataset, Role
from scopbench.detectors import Detector, Library, load_model, save_model
from scopbench.detectors.calibration import Calibration
from scopbench.detectors.null import _clusters, _folds
from scopbench.errors import InputError
from scopbench.methods.mismatch import MismatchSVM
from scopbench.methods.named import method_named
from scopbench.registry import FOR_PROTEINS
from scopbench.scoring import score_tasks


@pytest.mark.parametrize("method", FOR_PROTEINS)
def test_a_stored_model_gives_the_scores_of_the_benchmark(method, tmp_path):
    task = next(task for task in demo().tasks if task.family == "1.41.1.5")
    roles = task.roles.copy()
    roles[np.delete(task.having(Role.TRAIN_NEGATIVE), np.s_[::3])] = Role.UNUSED
    roles[task.having(Role.TEST_NEGATIVE)[10:]] = Role.UNUSED
    dataset = Dataset(demo().domains, [replace(task, roles=roles)]).compact()
    tiles = [tmp_path / x.key / "0" for x in method_named(method).representations()]
    for representation, tile in zip(method_named(method).representations(), tiles, strict=True):
        representation.write_tile(dataset, 0, 1, tile)
    expected = score_tasks(method_named(method), dataset.blind(), tiles=tiles).scores["score"]

    save_model(detector(method), tmp_path / "model")
    scores = load_model(tmp_path / "model").scores(dataset.sequences(dataset.tasks[0].test))
    assert scores[:, 0] == pytest.approx(expected, abs=1e-6)


def test_a_library_scores_as_its_members_do():
    methods = ["mismatch", "fused-sequence", "perceptron", "spectrum", "local-alignment", "hmm"]
    members = [*map(detector, methods), detector("fused-sequence", "3.32.1.8")]
    sequences = [*withheld(), "", "XXX", "mk", withheld()[0].lower()]
    library = Library(members)
    for column, member in enumerate(members):
        expected = member.decision_function(sequences)
        assert library.scores(sequences)[:, column] == pytest.approx(expected, abs=1e-6)
    assert library.evalues(sequences)[:, 0] == pytest.approx(members[0].evalues(sequences), 1e-3)
    assert library.scores([]).shape == (0, len(members))


def test_p_values_hold_at_every_length_and_past_the_scores_seen():
    random = np.random.default_rng(0)

    def draw(count):
        lengths = np.exp(random.uniform(2, 7, count)).astype(int)
        return np.log(lengths) + random.gumbel(size=count) * (1 + 20 / lengths), lengths

    scores, lengths = draw(200_000)
    p_values = np.exp([Calibration.of(*draw(4000)).log_p(scores, lengths) for _ in range(20)]).T
    for some in (lengths < 30, lengths > 300):
        for p in (0.3, 0.01, 1e-4):
            assert 1 / 2.5 < (p_values[some] <= p).mean() / p < 2.5


def test_past_the_negatives_lengths_the_spread_grows_with_the_root():
    random = np.random.default_rng(0)
    plain = Calibration.of(random.normal(size=3000), random.integers(20, 400, 3000))
    widened, lengths = plain.widened_past(400), np.array([100, 400, 40_000])
    assert widened.log_p(np.full(2, 4.0), lengths[:2]) == pytest.approx(
        plain.log_p(np.full(2, 4.0), lengths[:2])
    )
    assert widened.log_p(np.array([4.0, 4, 40]), lengths)[2] == pytest.approx(
        plain.log_p(4.0, lengths[1]), rel=0.2
    )


def test_a_calibration_of_equal_scores_gives_them_no_credit():
    calibration = Calibration.of(np.zeros(50), np.full(50, 9))
    assert calibration.log_p(np.array([-1.0, 0.0]), np.array([9, 500])).tolist() == [0, 0]


@pytest.mark.parametrize("method", ["mismatch", "fisher", "fused-sequence"])
def test_masked_and_tiny_sequences_are_no_hits(method):
    masked = [
        "X" * 200,
        "X" * 100 + "AC" + "X" * 100,
        "AX" * 100,
        "M",
        "DKDGDG",
        "E" * 100,
        "D" * 60,
    ]
    assert detector(method).evalues(masked, database_size=100).min() > 1
    assert detector(method).evalues(withheld()[:5], database_size=100).min() < 0.1


@pytest.mark.parametrize("length", [6, 12, 20, 40, 300])
def test_random_peptides_are_hits_no_more_often_than_promised(length):
    codes = np.random.default_rng(0).choice(
        20, (20_000, length), p=background() / background().sum()
    )
    peptides = [
        row.tobytes().decode() for row in np.frombuffer(AMINO_ACIDS.encode(), np.uint8)[codes]
    ]
    assert np.count_nonzero(Library(detector()).evalues(peptides, len(peptides)) <= 10) < 30


def test_near_copies_among_the_negatives_stay_in_one_fold():
    random = np.random.default_rng(0)
    originals = [random_protein(random, 80) for _ in range(20)]
    folds = _folds(originals + [x[:60] + "W" * 3 for x in originals], None, _clusters)
    assert folds[:20].tolist() == folds[20:].tolist()
    assert len(set(folds)) == 5


def test_it_works_in_scikit_learn(tmp_path):
    X, y = training_set()
    pipeline = make_pipeline(FunctionTransformer(lambda X: [x.lower() for x in X]), Detector("hmm"))
    assert cross_val_score(pipeline, X, y, cv=2, scoring="roc_auc").min() > 0.9
    grid = GridSearchCV(Detector(MismatchSVM()), {"method__k": np.array([2, 4])}, cv=2)
    save_model(grid.fit(X, np.where(y, 1, -1)).best_estimator_, tmp_path / "model")
    assert load_model(tmp_path / "model")["model"].predict([X[0], X[-1]]).tolist() == [1, -1]
    with pytest.raises(InputError, match="labels must be 1 and 0"):
        Detector("hmm").fit(X, np.where(y, "kinase", "other"))


def test_two_negatives_are_enough_and_one_is_not():
    X = ["GPSGSGKSTL", "MKVWEEHHRD", "AAYYPPLLQQ"]
    assert np.isfinite(Detector("mismatch").fit(X, [1, 0, 0]).evalues(X)).all()
    with pytest.raises(InputError, match="at least 2 distinct negatives"):
        Detector("mismatch").fit(X[:2], [1, 0])
