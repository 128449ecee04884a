import os

import pytest
from support.repos import SHOP, Repo, isolated_environment


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """An empty folder. This process and its children get a private home and git configuration."""
    env = isolated_environment(tmp_path / "home")
    for name in os.environ.keys() - env.keys():
        if name.startswith(("GIT_", "GRAFT_", "XDG_")):
            monkeypatch.delenv(name)
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    return Repo(tmp_path.resolve() / "work", env)


@pytest.fixture
def shop(folder):
    """A committed Python package with a short chain of calls and two tests."""
    return folder.create(SHOP)
