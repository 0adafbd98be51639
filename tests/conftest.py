import os
import socket
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from processes import Cluster, starting

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# huggingface_hub hands this timeout to epoll, which overflows past 24 days.
if patience := os.environ.get("HF_HUB_ETAG_TIMEOUT"):
    os.environ["HF_HUB_ETAG_TIMEOUT"] = str(min(int(patience), 24 * 60 * 60))


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora and tables."""
    if not os.environ.get("CBRTEXT_DATA"):
        pytest.skip("CBRTEXT_DATA is not set")
    return Path(os.environ["CBRTEXT_DATA"])


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CBRTEXT_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("CBRTEXT_PLUGINS", raising=False)
        yield


@pytest.fixture
def silent_address(monkeypatch):
    """An address on 127.0.0.1 at which no scheduler listens, and for which cbrtext waits only a moment."""
    pytest.importorskip("distributed")
    monkeypatch.setattr("cbrtext.graph.cluster._PATIENCE", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        yield f"tcp://127.0.0.1:{closed.getsockname()[1]}"


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """A Dask scheduler with two workers, each a process on 127.0.0.1."""
    distributed = pytest.importorskip("distributed")
    folder = tmp_path_factory.mktemp("cluster")
    with starting(folder) as start:
        cluster = Cluster(start, folder)
        with distributed.Client(cluster.address) as client:
            client.wait_for_workers(2, timeout=120)
        yield cluster
