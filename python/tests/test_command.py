"""The `quadpass` command that the wheel brings."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
from support import COMMAND, NO_DRIVER, process

import quadpass


def test_exit_codes():
    assert (
        process(sys.executable, "-m", "quadpass", "--version").stdout == f"quadpass {quadpass.__version__}\n"
    )
    np.save("zeros.npy", np.zeros((2, 2)))
    Path("one.frag").write_text("#version 330 core\nout float x; void main() { x = 1.0; }")
    run = [COMMAND, "run", "one.frag", "--size", "2x2"]
    cases = [run, [*run, "--expect", "x=zeros.npy"], [*run, "--set", "a=1"], [*run, "--no-such-flag"]]
    assert [process(*words).returncode for words in cases] == [0, 1, 2, 2]
    assert process(*run, env=NO_DRIVER).returncode == 3


def test_verify_starts_its_workers_whatever_the_folder_holds():
    Path("quadpass.py").write_text("raise SystemExit(9)")
    done = process(COMMAND, "verify", "stream/run/filter", "--isolate", "--json")
    report = json.loads(done.stdout)
    assert done.returncode == 0 and report["passed"] > 0 and report["failed"] == 0


def test_a_name_that_is_no_utf_8():
    name = os.fsdecode(b"\xff.npy")
    np.save(name, np.float32([1, 2]))
    assert json.loads(process(COMMAND, "reduce", name, "--json").stdout)["value"] == 3


def test_an_output_that_nobody_reads():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [COMMAND, "completions", "bash"], stdout=writer, stderr=subprocess.PIPE, check=False
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
    closed = process("bash", "-c", '"$0" life --size 8 --steps 1 --out cells.npy <&- >&- 2>&-', COMMAND)
    assert closed.returncode == 0 and np.load("cells.npy").shape == (8, 8)


def test_ctrl_c():
    words = [COMMAND, "life", "--soup", "0.4", "--size", "64", "--steps", "1000000000", "--json"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as child:
        while child.poll() is None and "libEGL" not in Path(f"/proc/{child.pid}/maps").read_text():
            time.sleep(0.01)
        child.send_signal(signal.SIGINT)
        out, errors = child.communicate(timeout=60)
    assert child.returncode == 130 and json.loads(out) and "Traceback" not in errors


def test_it_starts_without_numpy():
    done = process(COMMAND, "--version", env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert "quadpass._native" in done.stderr and "numpy" not in done.stderr
