import pytest

from scopbench.representations.pairwise import Pairwise


def test_a_representation_that_hides_a_setting_from_its_jobs_is_refused():
    class Plain(Pairwise):
        name, against = "plain", None

        def __init__(self, power=1):
            self.power = power

    with pytest.raises(TypeError, match="Plain must be a dataclass"):
        Plain(3).settings()
