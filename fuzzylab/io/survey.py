"""One quick pass over a file's bytes, for what pandas would get wrong in silence."""

import os
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from fuzzylab.io.source import Source

_BLOCK_BYTES = 1 << 19  # stays in the cache while it is searched several times
_MOST_THREADS = 4
_RARE_SIGNS = b"\0", b"\r", b'"'
_LF, _CR, _SPACE, _QUOTE, _ZERO = b'\n\r "0'


class Survey(NamedTuple):
    separators: int  # too few, if a row is short
    oddities: int  # NULs and lone carriage returns
    padded: int  # fields that start like 01
    spaced_quotes: int  # which open a field only if pandas skips spaces, and that is slow


def count(mask: np.ndarray) -> int:
    return int(np.count_nonzero(mask))


def survey(source: Source, separator: str, *, count_padded: bool) -> Survey:
    content = source.mapped()
    codes, starts = np.frombuffer(content, np.uint8), range(0, len(content), _BLOCK_BYTES)

    def block(start: int) -> tuple[int, int, int, int]:
        end = start + _BLOCK_BYTES + 2
        ahead = codes[start:end]
        is_separator = ahead == ord(separator)  # first, since NumPy loads pages without the GIL
        has_nul, has_return, has_quote = (content.find(s, start, end) >= 0 for s in _RARE_SIGNS)
        oddities = int(has_nul)
        padded = spaced = 0
        if has_return:
            oddities += count((ahead[:-1] == _CR) > (ahead[1:] == _LF))
        if has_quote:
            spaced = count((ahead[1:] == _QUOTE) & (ahead[:-1] == _SPACE))
        if count_padded:
            firsts = is_separator[:-2] | (ahead[:-2] <= _QUOTE)  # or a space, tab or line end
            firsts &= ahead[1:-1] == _ZERO
            firsts &= ahead[2:] - np.uint8(_ZERO) <= 9
            padded = count(firsts)
        return count(is_separator[:_BLOCK_BYTES]), oddities, padded, spaced

    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as pool:
        each = pool.map if len(starts) > _MOST_THREADS else map
        return Survey(*map(sum, zip(*each(block, starts), strict=True)))
