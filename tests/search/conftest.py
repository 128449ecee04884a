import pytest


@pytest.fixture
def say(folder):
    """What a command prints in the test's repository, with its last newline."""
    return lambda command, **options: folder.text(command, **options) + "\n"
