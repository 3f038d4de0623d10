"""One quick pass over a file's bytes, for what pandas would get wrong in silence."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

_BLOCK_BYTES = 1 << 19  # stays in the cache while it is compared several times
_MOST_THREADS = 4
_LF, _CR, _QUOTE, _ZERO = b'\n\r"0'


class Survey(NamedTuple):
    separators: int  # too few, if a row is short
    oddities: int  # NULs and lone carriage returns
    padded: int  # fields that start like 01


def survey(content: np.ndarray, separator: str, *, count_padded: bool) -> Survey:
    def block(start: int) -> tuple[int, int, int]:
        ahead = content[start : start + _BLOCK_BYTES + 2]
        own = ahead[:_BLOCK_BYTES]
        is_separator = ahead == ord(separator)
        oddities = padded = 0
        if own.min() < 1:
            oddities = 1
        elif (is_return := own[: len(ahead) - 1] == _CR).any():
            oddities = np.count_nonzero(is_return > (ahead[1 : len(is_return) + 1] == _LF))
        if count_padded:
            starts = is_separator[:-2] | (ahead[:-2] <= _QUOTE)  # or a space, tab or line end
            starts &= ahead[1:-1] == _ZERO
            starts &= ahead[2:] - np.uint8(_ZERO) <= 9
            padded = np.count_nonzero(starts)
        return int(np.count_nonzero(is_separator[: len(own)])), int(oddities), int(padded)

    starts = range(0, len(content), _BLOCK_BYTES)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        each = pool.map if len(starts) > _MOST_THREADS else map
        return Survey(*map(sum, zip(*each(block, starts), strict=True)))
