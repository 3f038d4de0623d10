import os
import subprocess
import sys
from importlib import import_module
from pkgutil import walk_packages
from textwrap import dedent

import fuzzylab
import fuzzylab_plugins
from fuzzylab import compiling


def test_no_kernel_calls_one_that_could_round_differently():
    for package in (fuzzylab, fuzzylab_plugins):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith("__main__"):
                import_module(module.name)
    calls = [
        callee
        for caller in compiling._kernels
        for name in caller.py_func.__code__.co_names
        if hasattr(callee := caller.py_func.__globals__.get(name), "py_func")
    ]
    assert calls
    for callee in calls:
        options = callee.targetoptions
        assert not options["fastmath"] or options.get("inline") == "always", callee


FILES = {
    "far.py": """
        import numpy as np
        from fuzzylab.compiling import kernel
        SCALE = 2
        TABLE = np.array([0, 100])
        @kernel(inline="always")
        def deepest(x):
            return x + 1
    """,
    "near.py": """
        import far
        from fuzzylab.compiling import kernel
        lazy from far import TABLE
        @kernel
        def callee(x):
            return far.deepest(x) * far.SCALE + TABLE[1]
    """,
    "caller.py": """
        from fuzzylab.compiling import kernel
        from near import callee
        @kernel(fastmath={"reassoc", "contract", "nsz"})
        def caller(x):
            return defined_later(x)
        @kernel
        def defined_later(x):
            return callee(x)
        print(caller(10), caller.stats.cache_hits.total())
    """,
}


def test_a_cached_kernel_follows_the_kernels_and_constants_of_other_files(tmp_path):
    def result_and_cache_hits():
        command = [sys.executable, "-B", tmp_path / "caller.py"]
        return tuple(map(int, subprocess.check_output(command).split()))

    for name, text in FILES.items():
        (tmp_path / name).write_text(dedent(text))
    assert result_and_cache_hits() == (122, 0)
    assert result_and_cache_hits() == (122, 1)
    far = tmp_path / "far.py"
    for old, new, expected in [("x + 1", "x + 5", 130), ("= 2", "= 3", 145), ("100", "200", 245)]:
        far.write_text(far.read_text().replace(old, new))
        assert result_and_cache_hits() == (expected, 0)
    far.write_text(far.read_text() + "UNUSED = 1\n")
    assert result_and_cache_hits() == (245, 1)


SCALED = """
from fuzzylab.compiling import kernel
@kernel
def scaled(x):
    return x * 0x1234567
print(scaled(2), scaled(0.5), scaled.stats.cache_hits.total())
"""
FULL_DISK = """
import errno, os
def refuse(*_):
    raise OSError(errno.ENOSPC, "No space left on device")
os.replace = refuse
"""


def test_whatever_happens_to_the_cache_costs_only_time(tmp_path):
    def cache_hits(before=""):
        command = [sys.executable, "-B", "-c", f"{before}\nimport scaling"]
        environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        *results, hits = subprocess.check_output(command, cwd=tmp_path, env=environment).split()
        assert list(map(float, results)) == [2 * 0x1234567, 0x1234567 / 2]
        return int(hits)

    (tmp_path / "scaling.py").write_text(SCALED)
    assert (cache_hits(FULL_DISK), cache_hits()) == (0, 0)
    [index], [whole, real] = tmp_path.rglob("*.nbi"), sorted(tmp_path.rglob("*.nbc"))
    code, factor = whole.read_bytes(), (0x1234567).to_bytes(4, "little")
    whole.write_bytes(code.replace(factor, bytes(4)))
    real.write_bytes(code)
    assert cache_hits() == 0
    index.write_bytes(b"")
    assert (cache_hits(), cache_hits()) == (0, 2)
