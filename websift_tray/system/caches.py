"""A cache with two bounds, where cachetools has one."""

from collections.abc import Callable
from typing import Any, TypeVar

from cachetools import LRUCache

V = TypeVar("V")


def sized_cache(most: int, most_bytes: int, size_of: Callable[[V], int]) -> LRUCache[Any, V]:
    """A small entry counts as its share of the bytes, and one too large for them as all."""
    return LRUCache(most_bytes, lambda one: min(max(size_of(one), most_bytes // most), most_bytes))
