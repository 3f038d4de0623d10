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
