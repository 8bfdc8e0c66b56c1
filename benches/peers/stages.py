"""What the scripts with a CUDA peer share: quadpass's figures on both stages."""

import json
import subprocess
from pathlib import Path
from typing import Any

STAGES = ("fragment", "compute")


def quadpass_json(quadpass: str | Path, *arguments: str) -> Any:
    """The report of one command, which must succeed."""
    done = subprocess.run([quadpass, *arguments, "--json"], check=True, stdout=subprocess.PIPE)
    return json.loads(done.stdout)


def bench_results(quadpass: str | Path, name: str) -> dict[str, Any]:
    """For each stage, the result of one tuned workload, which checks its own answer."""
    flags = ["--kernel", "tuned", "--no-ceilings"]
    reports = {stage: quadpass_json(quadpass, "bench", name, *flags, "--stage", stage) for stage in STAGES}
    return {
        stage: next(row for row in report["results"] if row["name"] == name)
        for stage, report in reports.items()
    }


def bench_rates(quadpass: str | Path, name: str) -> dict[str, float]:
    return {stage: float(row["rate"]) for stage, row in bench_results(quadpass, name).items()}


def print_ratios(ours: dict[str, float], peer: float, unit: str) -> None:
    """Each stage's rate beside the peer's, on the whole card."""
    for stage, rate in ours.items():
        print(f"  {stage:8} {rate:9.1f} {unit}, {rate / peer:.3f} of the peer's {peer:.1f}")
