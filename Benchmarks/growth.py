"""Runs the commands on an archive of a usual size and on one of ten times that, and compares their CPU time.

It fails if a command's cost grows faster than its job, or if one takes over 64 MB. The part `memory` runs those of
`posts` once, on 1,000,000.
"""

import argparse
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import median

import workloads
from archive import Archive, Step
from support import CACHE, require
from town import serving

Workload = Callable[[Archive, int], None]

USUAL_SIZES: dict[Workload, int] = {
    workloads.posts: 5000,
    workloads.followers: 25_000,
    workloads.parents: 600,
    workloads.accounts: 100,
    workloads.media: 500,
    workloads.years: 2,
}
MOST_POSTS = 1_000_000
# For ten times the job, and for the same job in ten times the archive.
MOST_GROWTH = 15
MOST_FLAT_GROWTH = 3
MOST_MB = 64
# A sync keeps the state of every due stream in memory.
MB_PER_ACCOUNT = 0.032
ROUNDS = 3

shortfalls: list[str] = []


def play(workload: Workload, size: int, on_step: Callable[[Step], None]) -> None:
    CACHE.mkdir(parents=True, exist_ok=True)
    with serving() as town, tempfile.TemporaryDirectory(dir=CACHE) as folder:
        workload(Archive(Path(folder), town, on_step), size)


def print_row(part: str, step: Step, figures: str, holds: bool) -> None:
    print(f"  {step.name:32}{figures}{'' if holds else '  <-- FALLS SHORT'}", flush=True)
    if not holds:
        shortfalls.append(f"{part}: {step.name}")


def medians(steps: list[Step]) -> tuple[float, float]:
    """CPU seconds and peak megabytes."""
    return median(step.cpu_seconds for step in steps), median(step.peak_mb for step in steps)


def compare(workload: Workload, size: int) -> None:
    print(f"{workload.__name__}: {size:,} and {10 * size:,}. {workload.__doc__}")
    print(f"  {'':32}{'CPU s':>8}{'at 10x':>8}{'growth':>8}{'bound':>7}{'peak MB':>9}{'at 10x':>8}", flush=True)
    most_mb = MOST_MB + (MB_PER_ACCOUNT * 10 * size if workload is workloads.accounts else 0)
    usual: dict[str, list[Step]] = defaultdict(list)
    large: dict[str, list[Step]] = defaultdict(list)
    # The sizes take turns, so that a busy spell of the machine falls on both.
    for _ in range(ROUNDS):
        play(workload, size, lambda step: usual[step.name].append(step))
        play(workload, 10 * size, lambda step: large[step.name].append(step))

    for name, steps in large.items():
        (seconds, peak), (large_seconds, large_peak) = medians(usual[name]), medians(steps)
        growth = large_seconds / seconds
        bound = MOST_FLAT_GROWTH if steps[0].is_flat else MOST_GROWTH
        figures = f"{seconds:8.2f}{large_seconds:8.2f}{growth:8.1f}{bound:7}{peak:9.0f}{large_peak:8.0f}"
        print_row(workload.__name__, steps[0], figures, growth <= bound and large_peak <= most_mb)


def memory() -> None:
    print(f"memory: {MOST_POSTS:,} posts, in at most {MOST_MB} MB.")
    print(f"  {'':32}{'CPU s':>8}{'peak MB':>9}", flush=True)

    def judge(step: Step) -> None:
        print_row("memory", step, f"{step.cpu_seconds:8.2f}{step.peak_mb:9.0f}", step.peak_mb <= MOST_MB)

    play(workloads.posts, MOST_POSTS, judge)


def main() -> None:
    by_name = {workload.__name__: workload for workload in USUAL_SIZES}
    parts = [*by_name, "memory"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, help="in place of each part's usual size")
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    arguments = parser.parse_args()
    for name in arguments.parts:
        require(name in parts, f"there is no part '{name}'. Choose from: {', '.join(parts)}")
    for name in arguments.parts or parts:
        if name == "memory":
            memory()
        else:
            compare(by_name[name], arguments.size or USUAL_SIZES[by_name[name]])
    require(not shortfalls, "; ".join(shortfalls))


if __name__ == "__main__":
    main()
