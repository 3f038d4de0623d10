import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

import fuzzylab as fl
from fuzzylab.cli import COMMANDS
from fuzzylab.errors import PluginError, SettingError

GOOD = "import fuzzylab as fl\n@fl.hookimpl\ndef fuzzylab_objectives():\n    return {'%s': %s}\n"
PLUGINS = {
    "sound": GOOD % ("outside", "len"),
    "crashing": "raise RuntimeError('no luck')",
    "misspelt": GOOD.replace("objectives", "objective") % ("other", "len"),
    "squatting": GOOD % ("mse", "len"),
    "hollow": GOOD % ("hollow", "fl.Lazy('not_installed:f')"),
}


def python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, capture_output=True, text=True, check=True, env=os.environ | environment
    )


def test_installed_plugins_load_and_broken_ones_are_reported(tmp_path):
    (tmp_path / "a-1.dist-info").mkdir()
    (tmp_path / "a-1.dist-info/METADATA").write_text("Name: a\nVersion: 1\n")
    points = "".join(f"{name} = {name}\n" for name in PLUGINS)
    (tmp_path / "a-1.dist-info/entry_points.txt").write_text(f"[fuzzylab]\n{points}")
    for name, source in PLUGINS.items():
        (tmp_path / f"{name}.py").write_text(source)
    code = (
        "import json; from fuzzylab import cli, registry as r\n"
        "print(json.dumps([r.failures(), r.origin('objective', 'mse')]))\n"
        "cli.main(['plugins', 'objective'])"
    )
    result = python(code, PYTHONPATH=str(tmp_path))
    failures, owner = json.loads(result.stdout.splitlines()[0])
    assert owner == "accuracy"
    assert failures.keys() == {"crashing", "misspelt", "squatting"}
    assert "no luck" in failures["crashing"]
    assert "fuzzylab_objectives" in failures["misspelt"]
    assert "'mse' is already registered" in failures["squatting"]
    assert "'crashing' is broken" in result.stderr
    assert "outside [sound]" in result.stdout
    assert "hollow [hollow]: BROKEN" in result.stdout


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_and_listing_import_nothing_heavy(command):
    code = (
        "import sys, contextlib, fuzzylab.cli\n"
        f"with contextlib.suppress(SystemExit): fuzzylab.cli.main('{command} --help'.split())\n"
        "fuzzylab.registry.names('algorithm')\n"
        "print({'numba', 'pandas', 'numpy', 'sklearn'} & sys.modules.keys())"
    )
    output = python(code).stdout
    assert output.startswith("usage: fuzzylab")
    assert output.endswith("set()\n")


def test_unknown_names_list_the_valid_ones():
    with pytest.raises(SettingError, match=r"Did you mean 'eglfp'\? Choose from: .*wang_mendel"):
        fl.registry.get("algorithm", "EGLFP")
    with pytest.raises(SettingError, match="Did you mean 'objective'"):
        fl.registry.names("objectives")


def test_a_name_is_taken_once_until_it_is_freed():
    with fl.registry.temporary():
        fl.registry.register("objective", "mine", len, maximize=True)
        with pytest.raises(PluginError, match="already registered, by 'script'"):
            fl.registry.register("objective", "mine", max)
        assert fl.registry.get("objective", "mine").maximize
        fl.registry.unregister("objective", "mine")
        fl.registry.register("objective", "mine", max)
        assert fl.registry.get("objective", "mine") is max
    assert "mine" not in fl.registry.names("objective")


def test_a_faulty_plugin_adds_nothing():
    plugin = SimpleNamespace(fuzzylab_objectives=fl.hookimpl(lambda: {"fine": len, "bad": 3}))
    with pytest.raises(PluginError, match="'bad' must be a function or a class"):
        fl.registry.add_plugin(plugin, "half")
    assert "fine" not in fl.registry.names("objective")
