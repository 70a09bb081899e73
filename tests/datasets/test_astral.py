import pytest

from scopbench.datasets.astral import read_astral
from scopbench.errors import InputError


def read(tmp_path, *headers, **options):
    (tmp_path / "in.fa").write_text("".join(f">{header}\nmkwle\n" for header in headers))
    return read_astral(tmp_path / "in.fa", **options)


@pytest.mark.parametrize(
    ("header", "name", "family", "description"),
    [
        ("d3sdha_ 1.1.1.10.1 Hemoglobin I {Clam}", "d3sdha_", "1.1.1.10", "Hemoglobin I {Clam}"),
        ("d1dlwa_ a.1.1.1 (A:) Globin", "d1dlwa_", "a.1.1.1", "(A:) Globin"),
        ("d1idra_   a.1.1.1   (A:)   Globin ", "d1idra_", "a.1.1.1", "(A:) Globin"),
        ("d1vkya_/e.53.1.1", "d1vkya_", "e.53.1.1", ""),
        ("e1avo.1A\tA.24.8.1", "e1avo.1A", "a.24.8.1", ""),
        ("sp|P1|X/3-90 b.1.1.0", "sp|P1|X/3-90", "b.1.1.0", ""),
    ],
)
def test_each_style_of_header(tmp_path, header, name, family, description):
    assert read(tmp_path, header) == [(name, "MKWLE", family, description)]


@pytest.mark.parametrize("header", ["d2", "d2 globin", "d2 a.1.1", "d2 kinase 2.7.1.1"])
def test_an_unclassified_header_among_classified_ones_is_named(tmp_path, header):
    with pytest.raises(InputError, match="line 3: 'd2' has no SCOP classification in its header"):
        read(tmp_path, "d1 a.1.1.1", header)


def test_a_domain_may_be_unclassified_only_on_request(tmp_path):
    assert read(tmp_path, "d1 globin", classified=False) == [("d1", "MKWLE", "", "globin")]
    with pytest.raises(InputError, match="line 1"):
        read(tmp_path, "d1 globin")


def test_an_id_is_a_duplicate_even_under_another_family(tmp_path):
    with pytest.raises(InputError, match="line 3: duplicate id 'd1'"):
        read(tmp_path, "d1/a.1.1.1", "d1/b.1.1.1")
