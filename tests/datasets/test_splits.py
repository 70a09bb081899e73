import numpy as np
import pytest
from samples import DEMO_FASTA, demo

from scopbench.datasets.dataset import Dataset, Domain, Role, fold_of
from scopbench.datasets.prepare import keep_families, load_dataset, prepare
from scopbench.datasets.splits import generate_tasks
from scopbench.errors import InputError

OTHER_FOLDS = {f"b.{fold}.{group}.1": fold % 3 + 1 for fold in range(12) for group in (1, 2)}


def domains_of(sizes):
    return [Domain(f"{name}#{n}", "MKW", name) for name, size in sizes.items() for n in range(size)]


def by_id(domains, **options):
    tasks = generate_tasks(domains, **options)
    return {t.name: dict(zip((d.id for d in domains), t.roles, strict=True)) for t in tasks}


@pytest.mark.parametrize(
    ("sizes", "tested"),
    [
        ({"a.1.1.1": 5, "a.1.1.2": 10}, ["a.1.1.1"]),
        ({"a.1.1.1": 4, "a.1.1.2": 10}, []),
        ({"a.1.1.1": 5, "a.1.1.2": 9, "a.1.2.1": 4}, []),
        ({"a.1.1.10": 10, "a.1.1.2": 10, "a.1.1.0": 10}, ["a.1.1.2", "a.1.1.10"]),
        ({"a.1.1.1": 5, "a.1.1.2": 9, "a.1.1.0": 30}, []),
    ],
)
def test_a_family_needs_5_members_and_10_curated_relatives(sizes, tested):
    names = list(by_id(domains_of(sizes | OTHER_FOLDS)))
    assert names == [f"{family}-{half}" for family in tested for half in "ab"]


def test_the_protocol():
    domains = domains_of({"a.1.1.1": 5, "a.1.1.2": 10, "a.1.1.0": 2, "a.1.2.1": 3} | OTHER_FOLDS)

    def families(task, role):
        return {domains[index].family for index in task.having(role)}

    first, second = generate_tasks(domains)
    for task in (first, second):
        assert families(task, Role.TEST_POSITIVE) == {"a.1.1.1"}
        assert families(task, Role.TRAIN_POSITIVE) == {"a.1.1.2"}
        assert families(task, Role.UNUSED) == {"a.1.1.0", "a.1.2.1"}
    train, test = families(first, Role.TRAIN_NEGATIVE), families(first, Role.TEST_NEGATIVE)
    assert train | test == set(OTHER_FOLDS)
    assert not set(map(fold_of, train)) & set(map(fold_of, test))
    assert abs(sum(OTHER_FOLDS[f] for f in train) - sum(OTHER_FOLDS[f] for f in test)) <= 6
    assert families(second, Role.TRAIN_NEGATIVE) == test
    assert families(second, Role.TEST_NEGATIVE) == train


def test_fold_recognition_withholds_a_superfamily_from_its_fold():
    sizes = {"a.1.1.1": 3, "a.1.1.0": 2, "a.1.2.1": 4, "a.1.3.1": 6, "a.1.0.0": 9}
    domains = domains_of(sizes | OTHER_FOLDS)
    tasks = generate_tasks(domains, level="fold")
    assert [task.name for task in tasks] == ["a.1.1-a", "a.1.1-b"]
    roles = {d.family: role for d, role in zip(domains, tasks[0].roles, strict=True)}
    assert [roles[family] for family in sizes] == [3, 3, 1, 1, 0]
    assert {roles[family] for family in OTHER_FOLDS} == {2, 4}


def test_splits_depend_on_the_seed_and_not_on_record_order():
    domains = demo().domains
    reordered = [domains[index] for index in np.random.default_rng(0).permutation(len(domains))]
    assert by_id(reordered) == by_id(domains) != by_id(domains, seed=1)


def test_too_few_folds_are_named():
    with pytest.raises(InputError, match="at least 2 other folds"):
        generate_tasks(domains_of({"a.1.1.1": 5, "a.1.1.2": 10, "b.1.1.1": 9}))


def test_a_file_with_no_family_to_withhold_is_named(tmp_path):
    (tmp_path / "in.fa").write_text(">a a.1.1.1\nMKW\n")
    with pytest.raises(InputError, match="no family to withhold"):
        load_dataset(tmp_path / "in.fa")


def test_families_can_be_chosen_and_an_unknown_one_lists_the_rest():
    assert keep_families(demo(), ["3.32.1.8"]).families() == ["3.32.1.8"]
    with pytest.raises(InputError, match=r"no test family 9\.9\. There are .*3\.32\.1\.8"):
        keep_families(demo(), ["9.9"])


def test_a_sample_is_seeded_and_holds_the_featured_family(tmp_path):
    def sample(seed):
        source = {"fasta": {"path": DEMO_FASTA}, "featured": "3.32.1.8", "sample": 2, "seed": seed}
        return frozenset(prepare(source, tmp_path).families())

    samples = set(map(sample, range(6)))
    assert len(samples) > 1
    assert all(len(families) == 2 and "3.32.1.8" in families for families in samples)
    assert sample(0) == sample(0)


def test_a_saved_dataset_loads_whole(tmp_path):
    demo().save(tmp_path / "saved")
    loaded = Dataset.load(tmp_path / "saved")
    assert loaded.domains == demo().domains
    for task, original in zip(loaded.tasks, demo().tasks, strict=True):
        assert (task.name, task.family) == (original.name, original.family)
        np.testing.assert_array_equal(task.roles, original.roles)
