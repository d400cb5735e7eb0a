import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from mempalace.server.link import stop_keeper
from tests.callers import BIN, Cli, Direct, Shim

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# Each test has its own home, but they share the machine's copy of the models.
os.environ.setdefault("HF_HOME", str(Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "huggingface"))
for variable in [name for name in os.environ if name.startswith("MEMPALACE_") and name != "MEMPALACE_MODEL_DIR"]:
    del os.environ[variable]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    yield folder
    for lock in tmp_path.rglob("keeper.lock"):
        stop_keeper(str(lock.parent))


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "palace"


@pytest.fixture
def palace(folder):
    with Direct(folder) as direct:
        yield direct


@pytest.fixture
def shim(folder):
    return Shim(folder)


@pytest.fixture
def cli(folder):
    return Cli(folder)


@pytest.fixture(autouse=True)
def _our_commands_lead_the_path(monkeypatch):
    monkeypatch.setenv("PATH", f"{BIN}{os.pathsep}{os.environ['PATH']}")
