"""numba's cache on disk, made so that nothing which happens to its files costs more than time."""

import pickle
from contextlib import suppress
from hashlib import sha256
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.serialize import dumps


class KernelCache(FunctionCache):
    """What cannot be loaded is compiled again, and what cannot be saved is not saved."""

    def __init__(self, function: Any) -> None:
        super().__init__(function)
        stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _SealedFiles(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with suppress(Exception):  # damaged pickles raise errors of every kind
            return super().load_overload(sig, target_context)
        return None

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


class _SealedFiles(IndexDataCacheFile):
    """Machine code is stored with a checksum, since one changed byte would run unnoticed.

    It also says what it was compiled for. numba writes the index first, so after a full disk or a
    race between processes the index can point to the code of another signature.
    """

    def save(self, key: Any, data: Any) -> None:
        content = dumps((self._version, self._source_stamp, key, data))
        super().save(key, (sha256(content).digest(), content))

    def load(self, key: Any) -> Any:
        checksum, content = super().load(key) or (None, b"")
        if checksum != sha256(content).digest():
            return None
        *made_for, data = pickle.loads(content)
        return data if made_for == [self._version, self._source_stamp, key] else None

    def _load_index(self) -> dict[Any, str]:
        with suppress(Exception):  # the next save then writes a sound one
            return dict(super()._load_index())
        return {}
