import pandas as pd
import pytest

from scopbench.files import atomic, join_tables
from scopbench.tables import read_table, write_table

IDS = ["1.10", "NA", "007", "=1+1", "'=1+1", "-x", "@a", 'say"so', "é"]


@pytest.mark.parametrize("name", ["table.tsv", "table.tsv.gz"])
def test_text_and_numbers_come_back_unchanged(tmp_path, name):
    table = pd.DataFrame({"id": IDS, "score": [-1 / (3 + n) for n in range(len(IDS))]})
    write_table(table, tmp_path / name)
    assert read_table(tmp_path / name).to_dict("list") == table.to_dict("list")


def test_no_cell_is_a_formula_to_a_spreadsheet(tmp_path):
    write_table(pd.DataFrame({"id": IDS}), tmp_path / "table.tsv")
    lines = (tmp_path / "table.tsv").read_text("utf-8").splitlines()
    assert "'=1+1" in lines
    assert not any(line.startswith(tuple("=+-@")) for line in lines)


def test_joined_tables_have_one_header(tmp_path):
    parts = [tmp_path / f"{number}.tsv.gz" for number in range(3)]
    for part, ids in zip(parts, ([], ["a", "b"], ["c"]), strict=True):
        write_table(pd.DataFrame({"id": ids}), part)
    join_tables(parts, tmp_path / "all.tsv.gz")
    assert read_table(tmp_path / "all.tsv.gz")["id"].tolist() == ["a", "b", "c"]


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def fail_halfway(path):
        with atomic(path) as partial:
            partial.write_text("half")
            raise OSError("disk full")

    (tmp_path / "file").write_text("old")
    with pytest.raises(OSError, match="disk full"):
        fail_halfway(tmp_path / "file")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
