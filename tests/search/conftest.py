import pytest

from graft.api.execute import execute


@pytest.fixture
def say(folder):
    """What a command prints in the test's repository, with its last newline."""
    return lambda command, **options: execute(command, str(folder.root), options, "api").text + "\n"
