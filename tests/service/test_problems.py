import pytest

from lecture_core import outline
from tests.support.routes import ask


def test_the_server_gives_the_variant_of_a_seed():
    kind = outline.lesson("start").exercises.problems[0]
    assert ask("/lab-problems/start/work/123").json["answer"] == kind.for_practice(123).answer


@pytest.mark.parametrize(
    "path", ["none/work/1", "start/none/1", "start/work/-1", f"start/work/{'9' * 5000}"], ids=range(4)
)
def test_what_is_no_problem_is_not_found(path):
    assert ask(f"/lab-problems/{path}").status == 404
