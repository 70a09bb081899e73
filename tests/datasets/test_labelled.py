import gzip

import pytest

from scopbench.datasets.labelled import labelled_files, read_labelled
from scopbench.errors import InputError

TRAIN, TEST = ">1\nMKW\n>0\nEEH\n>1\nMKW\n", ">0\nEEF\n>1\nMRW\n"
ROLES = [("EEF", 4), ("EEH", 2), ("MKW", 1), ("MKW", 1), ("MRW", 3)]


def read(folder, files):
    for name, text in files.items():
        content = text.encode()
        (folder / name).write_bytes(gzip.compress(content) if name.endswith("gz") else content)
    dataset = read_labelled(labelled_files(folder))
    return {
        task.name: sorted(
            (domain.sequence, role)
            for domain, role in zip(dataset.domains, task.roles, strict=True)
            if role
        )
        for task in dataset.tasks
    }


def test_each_pair_of_files_is_a_task_that_keeps_its_name_and_its_repeats(tmp_path):
    files = {"3.50.train.fasta": TRAIN, "3.50.test.fasta": TEST, "notes.txt": "Other files stay."}
    files |= {"3.5_Train.fa.gz": TRAIN, "3.5 TESTING.fa.txt": TEST, "._3.5_Train.fa": "hidden"}
    assert list(read(tmp_path, files).items()) == [("3.5", ROLES), ("3.50", ROLES)]


@pytest.mark.parametrize(
    "test", [">-1\neef\r\n>+1\nmrw\n", ">a 0\nEEF\n>b a kinase 1\nMRW", ">a label=0\nEEF\n> 1\nMRW"]
)
def test_each_way_to_write_a_label(tmp_path, test):
    assert read(tmp_path, {"t.train.fa": TRAIN, "t.test.fa": test}) == {"t": ROLES}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({}, "has no files named <task>.train.fasta"),
        ({"t.train.fa": TRAIN, "t.test.fa": TEST, "train_u.fa": TRAIN}, "train_u.fa is not named"),
        ({"t.train.fa": TRAIN}, "has no test file beside it"),
        ({"t.train.fa": TRAIN, "t.train.fasta": TRAIN}, "the same part of one task"),
        ({"t.train.fa": TRAIN, "t.test.fa": ">0\nEEF\n"}, r"t\.test\.fa has no positives"),
        ({"t.train.fa": TRAIN, "t.test.fa": TEST + ">2\nMKW"}, "line 5: the header ends in '2'"),
        (
            {"t.train.fa": ">a 1\nMKW\n>b 0\nEEH", "t.test.fa": ">a 1\nMKW\n" + TEST},
            "duplicate id 'a', first used in t.test.fa",
        ),
    ],
)
def test_a_fault_is_named(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, files)
