import pytest

from scopbench import memory
from scopbench.errors import InputError


@pytest.mark.parametrize(
    ("own", "files"),
    [
        ("0::/job/step\n", {"job/memory.max": "100000000", "job/step/memory.max": "max"}),
        ("5:cpu:/a\n4:memory:/docker/a\n", {"memory/memory.limit_in_bytes": "100000000\n"}),
    ],
)
def test_the_limit_of_a_container_or_a_job_counts(tmp_path, monkeypatch, own, files):
    for name, text in {"own": own, **files}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(memory, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "_GROUPS", tmp_path)
    memory.check_fits("this", 0.9e8, "", alone=True)
    with pytest.raises(InputError, match=r"0\.2 GB of memory, and there is 0\.1 GB"):
        memory.check_fits("this", 2e8, "", alone=True)
