from importlib import import_module
from pkgutil import walk_packages

import fuzzylab
import fuzzylab_plugins
from fuzzylab import compiling


def test_no_kernel_calls_one_that_could_round_differently_or_go_stale_in_the_cache():
    for package in (fuzzylab, fuzzylab_plugins):
        for module in walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith("__main__"):
                import_module(module.name)
    calls = [
        (caller.py_func, callee)
        for caller in compiling._kernels
        for name in caller.py_func.__code__.co_names
        if hasattr(callee := caller.py_func.__globals__.get(name), "py_func")
    ]
    assert calls
    for caller, callee in calls:
        options = callee.targetoptions
        assert not options["fastmath"] or options.get("inline") == "always", callee
        assert callee.py_func.__module__ == caller.__module__, callee
