"""What Windows and macOS need, as far as any system can check it."""

import ast
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

import fuzzylab as fl
import fuzzylab_plugins
from tests.tables import mixed_table

SOURCES = [
    path for package in (fl, fuzzylab_plugins) for path in Path(package.__path__[0]).rglob("*.py")
]
NOT_EVERYWHERE = {
    *("curses", "fcntl", "grp", "posix", "pty", "pwd", "readline", "resource", "syslog"),
    *("termios", "tty", "msvcrt", "winreg"),
    *(f"os.{name}" for name in ("fork", "forkpty", "getuid", "geteuid", "getgid", "chown")),
    *(f"os.{name}" for name in ("killpg", "setsid", "setpgid", "getpgid", "nice", "mkfifo")),
    *(f"os.{name}" for name in ("sched_getaffinity", "sysconf", "uname", "statvfs", "getloadavg")),
    *(f"os.{name}" for name in ("register_at_fork", "O_DIRECTORY", "O_NONBLOCK", "O_NOFOLLOW")),
    *(f"signal.SIG{name}" for name in ("KILL", "PIPE", "HUP", "ALRM", "USR1", "CHLD", "QUIT")),
    *("signal.alarm", "signal.setitimer", "signal.pthread_sigmask", "time.clock_gettime"),
}


def faults(source):
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Import(names):
                yield from {name.name for name in names} & NOT_EVERYWHERE
            case ast.ImportFrom(module, names):
                yield from {module, *(f"{module}.{name.name}" for name in names)} & NOT_EVERYWHERE
            case ast.Attribute(ast.Name(owner), name):
                yield from {f"{owner}.{name}"} & NOT_EVERYWHERE
            case ast.Call(ast.Name(name) | ast.Attribute(_, name)) if lacks_encoding(name, node):
                yield ast.unparse(node)


def lacks_encoding(name, call):
    if any(keyword.arg == "encoding" for keyword in call.keywords):
        return False
    if name == "open":
        modes = {argument.value for argument in call.args if isinstance(argument, ast.Constant)}
        return not modes & {"rb", "wb", "ab", "xb", "r+b"}
    return len(call.args) < {"read_text": 1, "write_text": 2, "TextIOWrapper": 2}.get(name, 0)


def test_the_source_needs_no_one_system_and_no_default_encoding():
    sample = "import fcntl\nfrom os import fork\nos.nice(1)\nopen(p)\np.read_text()\np.open('rb')"
    assert len(list(faults(sample))) == 5
    assert len(SOURCES) > 100
    assert [(path.name, fault) for path in SOURCES for fault in faults(path.read_bytes())] == []


def test_a_spawned_process_fits_the_same_model():
    X, y = mixed_table()
    estimator = fl.FuzzyRegressor("wang_mendel", n_jobs=2)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        there = pool.submit(estimator.fit, X, y).result()
        predicted = pool.submit(there.model_.predict, X).result()
    assert there.model_ == estimator.fit(X, y).model_
    assert np.array_equal(predicted, estimator.predict(X))


def test_commands_work_in_a_legacy_locale_on_awkward_paths(tmp_path):
    folder, (X, y) = tmp_path / "Mis años [水] 100%", mixed_table()
    folder.mkdir()
    X.assign(Δt=y).to_csv(folder / "día 1.csv", index=False)
    legacy = {"PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "LC_ALL": "C"}
    for words in [
        ["fit", folder / "día 1.csv", "--algorithm", "wang_mendel", "--out", folder / "mí modelo"],
        ["explain", folder / "mí modelo", folder / "día 1.csv", "--out", folder / "por qué.txt"],
    ]:
        command = [sys.executable, "-m", "fuzzylab", *words]
        subprocess.run(command, env=os.environ | legacy, check=True, capture_output=True)
    assert "Row 1: Δt is" in (folder / "por qué.txt").read_text(encoding="utf-8")
    assert "Δt" in (folder / "mí modelo/report.html").read_text(encoding="utf-8")
