"""One job, done by lemmalab and by its peers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Workload:
    """Each callable does the whole job. Its first call, which may compile, is not timed."""

    name: str
    ours: Callable[[], Any]
    peers: Mapping[str, Callable[[], Any]]
    agree: Callable[[Any, Any], bool]  # do our result and a peer's say the same thing?
    target: float | None = None  # the speed-up wanted over each peer
    repeats: int = 5
