import pytest

pytest.register_assert_rewrite("emulated")


@pytest.fixture(scope="session")
def digest(tmp_path_factory):
    """That of one process on the CPU."""
    from emulated import TASKS, run

    report = run(tmp_path_factory.mktemp("cpu"), device="cpu", ranks=0).report
    assert report["score"] == TASKS * 3 / 4
    return report["digest"]
