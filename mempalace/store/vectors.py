"""Passages and their vectors in embedded Chroma, a collection for each wing and one of bare vectors for all.

Chroma can crash on a damaged folder, or answer wrongly from it, so the folder is trusted only while it
carries a *seal*: the stamp that SQL expects, and the size of each file. The seal is off while Chroma opens
or writes, so that a process which dies there leaves a folder that the next one rebuilds.
"""

import itertools
import json
import os
import shutil
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from mempalace.core.errors import PalaceError
from mempalace.store.drawers import Drawer
from mempalace.store.encoders import Vectors

if TYPE_CHECKING:
    from chromadb.api.models.Collection import Collection

WHOLE_PALACE = "palace"
_WING_COLLECTIONS = 24
"""Past this many, wings share: each collection holds five files open."""
# Ten times Chroma's effort: with its default, thousands of near twins hide a note that is unlike them.
_HNSW = {"space": "cosine", "ef_search": 1_000}


class IndexFailure(PalaceError):
    def __init__(self, cause: object) -> None:
        message = f"The vector index failed: {' '.join(str(cause).split())[:200].rstrip('.')}."
        super().__init__("index_failed", message, "It is rebuilt from the drawers; check the disk if this lasts.")


class Passage(NamedTuple):
    drawer: Drawer
    number: int
    text: str
    vector: Vectors


class VectorIndex:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._seal = folder / "seal.json"
        self._lock = threading.RLock()
        self._client: Any = None
        self._collections: dict[str, Collection] = {}

    @property
    def is_open(self) -> bool:
        return self._client is not None

    def is_sealed_with(self, stamp: str) -> bool:
        try:
            seal = json.loads(self._seal.read_bytes())
            sizes = seal["sizes"].items()
            return seal["stamp"] == stamp and all(os.path.getsize(f"{self._folder}/{n}") >= s for n, s in sizes)
        except (OSError, ValueError, KeyError):
            return False

    def seal(self, stamp: str) -> None:
        with self._chroma():
            sizes = {
                os.path.join(folder, name)[len(str(self._folder)) + 1 :]: os.path.getsize(f"{folder}/{name}")
                for folder, _, names in os.walk(self._folder)
                for name in names
                if not name.endswith(("-journal", "-wal", "-shm", "seal.json"))
            }
            self._seal.write_text(json.dumps({"stamp": stamp, "sizes": sizes}))

    def open(self, stamp: str, empty: bool) -> None:
        """Opens the folder, or with `empty` a new one in its place."""
        import chromadb.config

        _raise_open_file_limit()
        with self._chroma():
            self.close()
            if empty:
                shutil.rmtree(self._folder, ignore_errors=True)
                self._folder.mkdir(mode=0o700)
            self._seal.unlink(missing_ok=True)
            settings = chromadb.config.Settings(anonymized_telemetry=False, _env_file=None)  # type: ignore[call-arg]
            self._client = chromadb.PersistentClient(self._folder, settings)
            for listed in self._client.list_collections():
                # Reading a vector loads the collection now, while the seal is off.
                self._collection(listed.name).get(limit=1, include=["embeddings"])
            self.seal(stamp)

    def close(self) -> None:
        with self._lock:
            client, self._client, self._collections = self._client, None, {}
            if client is not None:
                client.close()

    def upsert(self, passages: Sequence[Passage]) -> None:
        for name, batch in _batches((passage.drawer.wing_id, passage) for passage in passages):
            is_bare = name == WHOLE_PALACE
            with self._writing(name) as collection:
                collection.upsert(
                    ids=[f"{passage.drawer.seq}:{passage.number}" for passage in batch],
                    embeddings=np.stack([passage.vector for passage in batch]),
                    documents=None if is_bare else [passage.text for passage in batch],
                    metadatas=None if is_bare else [_metadata(passage.drawer) for passage in batch],
                )

    def remove(self, drawers: Iterable[tuple[int, int, int]]) -> None:
        """Each is a drawer's seq, its wing, and how many passages it had."""
        by_wing = ((wing, f"{seq}:{number}") for seq, wing, passages in drawers for number in range(passages))
        for name, ids in _batches(by_wing):
            with self._writing(name) as collection:
                collection.delete(ids=ids)

    def nearest(self, vector: Vectors, wing: int | None, most: int) -> dict[int, float]:
        """The drawers of the nearest passages, each with its best cosine. Wings that share a collection come too."""
        with self._chroma():
            if not self.is_open:
                raise IndexFailure("it was closed")
            if (collection := self._collections.get(collection_name(wing))) is None:
                return {}
            answer = collection.query(vector, n_results=most, include=["distances"])
        found = zip(answer["ids"][0], (answer["distances"] or [[]])[0], strict=True)
        return {int(passage.partition(":")[0]): 1 - distance for passage, distance in reversed(list(found))}

    def passage_ids(self) -> tuple[set[str], set[str]]:
        """Those in the collection of the whole palace, and those in the wings'."""
        found: tuple[set[str], set[str]] = set(), set()
        for name in list(self._collections):
            for offset in itertools.count(0, 5_000):
                with self._chroma():
                    ids = self._collection(name).get(limit=5_000, offset=offset, include=[])["ids"]
                if not ids:
                    break
                found[name != WHOLE_PALACE].update(ids)
        return found

    @contextmanager
    def _writing(self, name: str) -> Iterator["Collection"]:
        with self._chroma():
            self._seal.unlink(missing_ok=True)
            yield self._collection(name)

    def _collection(self, name: str) -> "Collection":
        if name not in self._collections:
            self._collections[name] = self._client.get_or_create_collection(
                name, configuration={"hnsw": _HNSW}, embedding_function=None
            )
        return self._collections[name]

    @contextmanager
    def _chroma(self) -> Iterator[None]:
        """After any failure the folder is unsealed and closed, and so is rebuilt."""
        with self._lock:
            try:
                yield
            except (KeyboardInterrupt, SystemExit, GeneratorExit, IndexFailure):
                raise
            except BaseException as error:  # a panic in Chroma's Rust is not even an Exception
                with suppress(OSError):
                    self._seal.unlink()
                self.close()
                raise IndexFailure(error) from error


def collection_name(wing: int | None) -> str:
    return WHOLE_PALACE if wing is None else f"wing-{(wing - 1) % _WING_COLLECTIONS + 1}"


def _metadata(drawer: Drawer) -> dict[str, str]:
    return {"drawer_id": drawer.id, "wing": drawer.wing, "room": drawer.room}


def _batches(by_wing: Iterable[tuple[int, Any]], size: int = 256) -> Iterator[tuple[str, list[Any]]]:
    """Small enough that a search never waits long for the lock, and far under Chroma's own limit."""
    grouped = defaultdict(list)
    for wing, item in by_wing:
        grouped[collection_name(wing)].append(item)
        grouped[WHOLE_PALACE].append(item)
    for name, items in grouped.items():
        for start in range(0, len(items), size):
            yield name, items[start : start + size]


def _raise_open_file_limit() -> None:
    """Chroma sizes its cache from this limit, and loses a collection that it evicts before its first flush."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 4096 if hard == resource.RLIM_INFINITY else min(hard, 4096)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
