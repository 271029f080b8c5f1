import os
import socket
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from simulation.sandbox import Limits, NoSandboxError, engines, find_sandbox

ONE = "def test_one():\n    assert f() == 1\n"
RIGHT = "def f():\n    return 1\n"


def error_of(sandbox, code, **limits):
    [case] = replace(sandbox, limits=replace(sandbox.limits, **limits)).run_tests([code], ONE)
    assert case.passed == (not case.error)
    return case.error


def test_each_test_has_its_own_process_and_verdict(sandbox):
    tests = "def test_a():\n    seen.append(1)\n    assert not seen, 'why'\n\ndef test_b():\n    assert not seen\n"
    results = sandbox.run_tests(["seen = []\nif __name__ == '__main__':\n    input()"], tests)
    assert [(case.name, case.error) for case in results] == [("test_a", "AssertionError: why"), ("test_b", "")]


@pytest.mark.parametrize(
    "code",
    [
        "import sys\nsys.exit(0)",
        "import os\nprint('passed', flush=True)\nos._exit(0)",
        "import os\ndef f():\n    os._exit(0)",
        'import os\ndef f():\n    print(\'{"errors": [""]}\', flush=True)\n    os._exit(0)',
        "def f():\n    return 2\ndef test_one():\n    pass",
        "def f(:",
    ],
)
def test_leaving_early_or_claiming_a_pass_is_no_pass(sandbox, code):
    assert error_of(sandbox, RIGHT) == ""
    assert error_of(sandbox, code)


def test_there_is_no_network(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket\nsocket.create_connection({server.getsockname()}, 2)\n{RIGHT}"
        assert "ConnectionRefusedError" in error_of(sandbox, code)


def test_files_and_the_environment_are_out_of_sight(sandbox, tmp_path, monkeypatch):
    monkeypatch.setenv("A_SECRET", "1")
    (tmp_path / "data").write_text("x")
    assert "FileNotFoundError" in error_of(sandbox, f"open({str(tmp_path / 'data')!r})")
    assert "KeyError" in error_of(sandbox, "import os\nos.environ['A_SECRET']")
    assert (
        error_of(sandbox, f"import os\nos.makedirs({str(tmp_path)!r})\nopen({str(tmp_path / 'new')!r}, 'w')\n{RIGHT}")
        == ""
    )
    assert not (tmp_path / "new").exists()


def test_a_data_folder_among_the_libraries_is_covered(sandbox, tmp_path, monkeypatch):
    monkeypatch.setattr(engines, "_SYSTEM", (*engines._SYSTEM, str(tmp_path)))
    (tmp_path / "home").mkdir()
    command = next(engines.engines(Limits(), [tmp_path / "home"])).command
    assert f"--tmpfs {tmp_path / 'home'} --remount-ro" in " ".join(command)


@pytest.mark.parametrize(
    ("code", "limits", "error"),
    [
        ("while True: pass", {"cpu_seconds": 1}, "out of time"),
        ("import time\ntime.sleep(30)", {"wall_seconds": 0.3}, "out of time"),
        ("x = bytearray(600 << 20)", {}, "MemoryError"),
        ("print('x' * 3_000_000)", {}, "printed too much"),
        ("open('big', 'wb').write(bytes(40 << 20))", {}, "OSError"),
    ],
)
def test_limits(sandbox, code, limits, error):
    assert error in error_of(sandbox, f"{code}\n{RIGHT}", **limits)


def test_the_limit_on_processes_binds_even_for_root(sandbox):
    code = "import os, time\nfor _ in range({}):\n    if os.fork() == 0:\n        time.sleep(5)\n        os._exit(0)\n"
    assert "BlockingIOError" in error_of(sandbox, code.format(40) + RIGHT)
    twice = sandbox.run_tests([code.format(20) + RIGHT], ONE + ONE.replace("one", "two"))
    assert [case.error for case in twice] == ["", ""]


def test_without_a_sandbox_it_refuses_and_says_how_to_get_one(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(NoSandboxError, match="apt install bubblewrap"):
        find_sandbox()


@pytest.mark.skipif(os.name == "nt", reason="needs a script that runs as a program")
def test_a_container_engine_is_used_where_there_is_no_bubblewrap(tmp_path, monkeypatch):
    stand_in = Path(tmp_path, "podman")
    stand_in.write_text(f'#!{sys.executable}\nprint(\'{{"python": "3.11.0", "errors": [""]}}\')')
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    found = find_sandbox()
    assert str(found) == "podman, Python 3.11.0"
    assert {"--network=none", "--read-only", "--pull=never", "--pids-limit=32"} <= set(found.engine.command)
