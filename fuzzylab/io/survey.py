"""One quick pass over a file's bytes, for what pandas would get wrong in silence."""

from concurrent.futures import ThreadPoolExecutor
from mmap import mmap
from typing import NamedTuple

import numpy as np

_BLOCK_BYTES = 1 << 19  # stays in the cache while it is searched several times
_THREADS = 2
_LF, _CR, _SPACE, _QUOTE, _ZERO = b"\n\r '0"


class Survey(NamedTuple):
    separators: int  # too few, if a row is short
    oddities: int  # NULs and lone carriage returns
    padded: int  # fields that start like 01
    spaced_quotes: int  # which open a field only if pandas skips spaces, and that is slow


def survey(content: bytes | mmap, separator: str, quote: str, *, count_padded: bool) -> Survey:
    codes, starts = np.frombuffer(content, np.uint8), range(0, len(content), _BLOCK_BYTES)

    def block(start: int) -> list[int]:
        end = start + _BLOCK_BYTES + 2
        ahead = codes[start:end]
        is_separator = ahead == ord(separator)  # first, since NumPy loads pages without the GIL
        odd, has_return, has_quote = (
            content.find(s.encode(), start, end) >= 0 for s in "\0\r" + quote
        )
        lone = has_return and (ahead[:-1] == _CR) > (ahead[1:] == _LF)
        spaced = has_quote and (ahead[1:] == ord(quote)) & (ahead[:-1] == _SPACE)
        padded = count_padded and is_separator[:-2] | (ahead[:-2] <= _QUOTE)  # or a space or break
        if count_padded:
            padded &= (ahead[1:-1] == _ZERO) & (ahead[2:] - np.uint8(_ZERO) <= 9)
        masks = is_separator[:_BLOCK_BYTES], odd or lone, padded, spaced
        return [int(np.count_nonzero(mask)) for mask in masks]

    with ThreadPoolExecutor(_THREADS) as pool:
        each = pool.map if len(starts) > 2 * _THREADS else map
        return Survey(*map(sum, zip(*each(block, starts), strict=True)))
