"""One job, done by lemmalab and by its peers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

Job = Callable[[], Any]


@dataclass(frozen=True)
class Prepared:
    """A job with something to do before each call, which is not timed."""

    before: Job
    run: Job
    is_long: bool = False  # then it is called just once, and that call is timed


@dataclass(frozen=True)
class Workload:
    """Each job does the whole work. Its first call, which may compile, is not timed."""

    name: str
    ours: Job | Prepared
    peers: Mapping[str, Job | Prepared]
    agree: Callable[[Any, Any], bool]  # do our result and a peer's say the same thing?
    target: float | None = None  # the speed-up wanted over each peer
    repeats: int = 5
    ways: Mapping[str, Job | Prepared] = field(default_factory=dict)  # our other interfaces
