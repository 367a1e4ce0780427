#!/usr/bin/env python3
"""Times the release build on large inputs and beside its peers, and prints Markdown tables.

The exit status is 1 if a target is missed.
"""

import argparse
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from contests import CONTESTS, ON_REQUEST, WITHOUT_PEER, Contest
from measure import Cost, measure
from workloads import WORKLOADS, Workload

ROOT = Path(__file__).resolve().parent.parent
INPUTS = ROOT / "target" / "bench-inputs"


def build() -> Path:
    subprocess.run(["cargo", "build", "--release", "--target-dir", "target"], cwd=ROOT, check=True)
    return ROOT / "target" / "release" / "croupier"


def write_script(workload: Workload, size: int, path: Path) -> str:
    problem = workload.generate(size)
    path.write_text(problem.script)
    return problem.answer


def cost_of(binary: Path, workload: Workload, size: int, runs: int) -> Cost:
    path = INPUTS / f"{workload.name}-{size}.game"
    # In a process of its own, or its memory would count towards the peak of every later run.
    with ProcessPoolExecutor(1) as generator:
        answer = generator.submit(write_script, workload, size, path).result()
    return measure([str(binary), "run", "--out", str(INPUTS), str(path)], answer, runs)


def row(binary: Path, workload: Workload, runs: int) -> tuple[list[str], bool]:
    """The cells, and whether the target is met."""
    full = cost_of(binary, workload, workload.size, runs)
    met = workload.meets_target(full.cpu_seconds, full.peak_bytes)
    name = workload.name if met else f"{workload.name} (target missed)"
    cells = [name, f"{workload.size:,} {workload.unit}", duration(full.cpu_seconds)]
    cells.append(duration(full.wall_seconds))
    if not workload.scales:
        return [*cells, "", "", "", ""], met
    tenth = cost_of(binary, workload, workload.size // 10, runs)
    growth = f"{full.cpu_seconds / tenth.cpu_seconds:.1f}"
    return [*cells, megabytes(full), duration(tenth.cpu_seconds), megabytes(tenth), growth], met


def command_for(binary: Path, game: str) -> list[str]:
    return [str(binary), "run", str(ROOT / "benches" / "games" / f"{game}.game")]


def contest_row(binary: Path, contest: Contest, runs: int, reuse_peer: bool) -> tuple[list[str], bool]:
    """The cells, and whether the targets are met. Only the last cell is measured on all cores."""
    command = command_for(binary, contest.name)
    ours, spread = measure([*command, "--threads", "1"], "", runs), measure(command, "", runs)
    theirs = contest.peer.cost(runs, reuse_peer)
    faster, smaller = theirs.cpu_seconds / ours.cpu_seconds, theirs.peak_bytes / ours.peak_bytes
    cells = [contest.name, duration(ours.cpu_seconds), megabytes(ours)]
    cells += [contest.peer.name, duration(theirs.cpu_seconds), megabytes(theirs)]
    cells += [ratio(faster, contest.faster), ratio(smaller, contest.smaller), duration(spread.wall_seconds)]
    return cells, faster >= contest.faster and smaller >= contest.smaller


def ratio(measured: float, target: float) -> str:
    if not target:
        return ""
    digits = 0 if measured >= 100 else 1 if measured >= 1 else 3
    return f"{measured:.{digits}f}" + (f" (misses {target:g})" if measured < target else "")


def print_headings(*headings: str) -> None:
    print()
    print_row(list(headings))
    print("|---" + "|--:" * (len(headings) - 1) + "|", flush=True)


def print_row(cells: list[str]) -> None:
    print("|", " | ".join(cells), "|", flush=True)


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.1f} ms" if seconds < 0.1 else f"{seconds:.2f} s"


def megabytes(cost: Cost) -> str:
    return f"{cost.peak_bytes / 2**20:.0f} MB"


def main() -> None:
    names = [workload.name for workload in WORKLOADS] + [contest.name for contest in CONTESTS]
    names += WITHOUT_PEER + ON_REQUEST
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help=f"any of {', '.join(names)}")
    parser.add_argument("--binary", type=Path, help="measure this program instead of building one")
    parser.add_argument("--runs", type=int, default=3, help="take the median of this many runs")
    parser.add_argument("--reuse-peers", action="store_true", help="take the peers' last figures, if saved")
    arguments = parser.parse_args()
    if unknown := set(arguments.names) - set(names):
        parser.error(f"no such workload: {', '.join(sorted(unknown))}")

    binary = arguments.binary.resolve() if arguments.binary else build()
    INPUTS.mkdir(parents=True, exist_ok=True)
    chosen = arguments.names or [name for name in names if name not in ON_REQUEST]
    all_met = True
    if workloads := [workload for workload in WORKLOADS if workload.name in chosen]:
        print_headings("Workload", "Size", "CPU", "Wall", "Peak", "CPU at 1/10", "Peak at 1/10", "CPU ratio")
        for workload in workloads:
            cells, met = row(binary, workload, arguments.runs)
            print_row(cells)
            all_met &= met
    if contests := [contest for contest in CONTESTS if contest.name in chosen]:
        ratios = ["Times faster", "Times less memory"]
        print_headings("Workload", "CPU", "Peak", "Peer", "Its CPU", "Its peak", *ratios, "Wall, all cores")
        for contest in contests:
            cells, met = contest_row(binary, contest, arguments.runs, arguments.reuse_peers)
            print_row(cells)
            all_met &= met
    if games := [game for game in WITHOUT_PEER + ON_REQUEST if game in chosen]:
        print_headings("Workload", "CPU", "Peak")
        for game in games:
            cost = measure([*command_for(binary, game), "--threads", "1"], "", arguments.runs)
            print_row([game, duration(cost.cpu_seconds), megabytes(cost)])
    sys.exit(0 if all_met else 1)


if __name__ == "__main__":
    main()
