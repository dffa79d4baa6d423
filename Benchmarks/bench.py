"""Measures socialsync beside its peers, whole processes in turn, and prints medians and ratios.

Usage: bench.py [--rounds N] [peers] [scale] [idle] [accounts]
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from feed import RARE_WORD
from support import BINARY, CACHE, HERE, Command, Measure, column, measure, require, write_config

POSTS = 100_000
DESCRIPTOR = HERE / "feed.json"
# Airbyte's pins conflict with dlt's, so it gets an environment of its own.
PACKAGES = {
    "peers": ["dlt[sqlalchemy,duckdb]", "sqlite-utils", "requests", "orjson"],
    "airbyte": ["airbyte-cdk"],
    "gallery-dl": ["gallery-dl"],
}
shortfalls: list[str] = []


def python_with(name: str) -> Path:
    folder = CACHE / name
    if not (folder / "ready").exists():
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        subprocess.run([folder / "bin/pip", "install", "-q", *PACKAGES[name]], check=True)
        (folder / "ready").touch()
    return folder / "bin/python"


@contextmanager
def serving(posts: int, delay: float = 0) -> Iterator[int]:
    command = [sys.executable, str(HERE / "feed.py"), str(posts), str(delay)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        yield int(server.stdout.readline() if server.stdout else "")


def empty_folder(name: str) -> Path:
    folder = CACHE / "runs" / name
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def succeed(command: Command) -> Measure:
    result = measure(command)
    require(result.status == 0, f"{command}: {result.output}")
    return result


def backfill(name: str, port: int, posts: int, accounts: int = 1, **http: object) -> tuple[Measure, Command]:
    folder = empty_folder(name)
    program = write_config(folder, DESCRIPTOR, port, accounts, **http)
    result = succeed([*program, "sync"])
    stored = column(
        folder / "social.db",
        "SELECT count(raw) FROM posts UNION ALL SELECT count(*) FROM posts_fts UNION ALL SELECT count(*) FROM entries",
    )
    require(stored == [posts, posts, posts * accounts], f"socialsync stored {stored}")
    return result, program


def quick_seconds(commands: list[Command], repeats: int = 101) -> list[float]:
    """Medians of commands that take milliseconds, run in turn so that drift falls on all alike."""
    times: list[list[float]] = [[] for _ in commands]
    for _ in range(repeats):
        for command, own in zip(commands, times, strict=True):
            start = time.perf_counter()
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
            own.append(time.perf_counter() - start)
    return [median(own) for own in times]


def judge(what: str, figure: float, least: float = 0, most: float = float("inf"), unit: str = "x") -> None:
    bound = f"at least {least}" if least else f"at most {most}"
    holds = least <= figure <= most
    print(f"  {what}: {figure:.2f}{unit} (must be {bound}{unit}){'' if holds else '  <-- FALLS SHORT'}", flush=True)
    if not holds:
        shortfalls.append(what)


def summarize(results: dict[str, list[Measure]]) -> tuple[dict[str, float], dict[str, float]]:
    """Prints a table, and returns the median seconds and peak megabytes."""
    seconds = {name: median(run.seconds for run in runs) for name, runs in results.items()}
    peaks = {name: median(run.peak_mb for run in runs) for name, runs in results.items()}
    print(f"  {'':22} {'wall s':>8} {'CPU s':>8} {'peak MB':>8}")
    for name, runs in results.items():
        print(f"  {name:22} {seconds[name]:8.2f} {median(run.cpu_seconds for run in runs):8.2f} {peaks[name]:8.1f}")
    return seconds, peaks


def peers(rounds: int) -> None:
    """A backfill of 100,000 posts."""
    python, airbyte, scripts = python_with("peers"), python_with("airbyte"), HERE / "peers"
    results: dict[str, list[Measure]] = defaultdict(list)
    with serving(POSTS) as port:
        origin, out = f"http://127.0.0.1:{port}", CACHE / "runs/peer"
        others: dict[str, Command] = {
            "by_hand.py": [python, scripts / "by_hand.py", origin, out],
            "Airbyte, reading only": [airbyte, scripts / "with_airbyte.py", origin, out],
            "sqlite-utils": [python, scripts / "with_sqlite_utils.py", origin, out],
            "dlt to SQLite": [python, scripts / "with_dlt.py", origin, out, "sqlite"],
            "dlt to DuckDB": [python, scripts / "with_dlt.py", origin, out, "duckdb"],
        }

        def run_peer(name: str, command: Command) -> None:
            empty_folder("peer")
            results[name].append(succeed(command))
            require(results[name][-1].output.split()[-1] == str(POSTS), f"{name} missed records")

        for _ in range(rounds):
            # These are short and lie close together, so one slow spell of the disk could decide between them.
            for _ in range(3):
                first, program = backfill("ours", port, POSTS)
                results["socialsync"].append(first)
                results["socialsync --full"].append(succeed([*program, "sync", "--full"]))
                run_peer("SQLite floor", [python, HERE / "floor.py", CACHE / "runs/ours/social.db", out])
            for name, command in others.items():
                run_peer(name, command)
    seconds, _ = summarize(results)
    ours = seconds["socialsync"]
    judge("faster than dlt to SQLite", seconds["dlt to SQLite"] / ours, least=7)
    judge("faster than by_hand.py", seconds["by_hand.py"] / ours, least=1.5)
    judge("against the SQLite floor", ours / seconds["SQLite floor"], most=1.4)
    judge("--full over unchanged records, faster by", ours / seconds["socialsync --full"], least=2)


def scale(rounds: int) -> None:
    """From 10,000 to 1,000,000 posts."""
    results: dict[str, list[Measure]] = defaultdict(list)
    programs: dict[int, Command] = {}
    with serving(10_000) as small, serving(POSTS) as medium, serving(1_000_000) as large:
        for _ in range(rounds):
            for posts, port in [(10_000, small), (POSTS, medium), (1_000_000, large)]:
                result, programs[posts] = backfill(str(posts), port, posts)
                results[f"{posts:,}"].append(result)
    seconds, peaks = summarize(results)
    judge("peak memory at 100,000", peaks["100,000"], most=64, unit=" MB")
    judge("peak memory, 100,000 against 10,000", peaks["100,000"] / peaks["10,000"], most=1.3)
    judge("time, 1,000,000 against 100,000", seconds["1,000,000"] / seconds["100,000"], most=12)
    for words in [["status"], ["search", RARE_WORD], ["query", "SELECT * FROM timeline ORDER BY at DESC LIMIT 50"]]:
        few, many = quick_seconds([[*programs[10_000], *words], [*programs[1_000_000], *words]])
        judge(f"{words[0]}, {many * 1000:.1f} ms on 1,000,000 against {few * 1000:.1f} on 10,000", many / few, most=3)


def idle(rounds: int) -> None:
    """A tick with nothing due."""
    with serving(1) as port:
        (_, one), (_, thousand) = backfill("one", port, 1), backfill("thousand", port, 1, accounts=1000)
    demo = empty_folder("demo")
    succeed([BINARY, "demo", "--dir", demo])
    providers: Command = [BINARY, "--config", demo / "config.json"]
    ticks: list[Command] = [[*program, "sync"] for program in [one, providers, thousand]]
    version, *seconds = quick_seconds([[BINARY, "--version"], *ticks], repeats=rounds * 101)
    print(f"  --version: {version * 1000:.1f} ms")
    judge(f"one account, {seconds[0] * 1000:.1f} ms", seconds[0] / version, most=1.5)
    judge(f"the demo's three providers, {seconds[1] * 1000:.1f} ms", seconds[1] / version, most=2.5)
    print(f"  1,000 accounts, {seconds[2] * 1000:.1f} ms: {seconds[2] / version:.2f}x")


def accounts(rounds: int) -> None:
    """200 accounts of 10 posts each, behind 100 ms of latency."""
    results: dict[str, list[Measure]] = defaultdict(list)
    with serving(10, delay=0.1) as port:
        for _ in range(rounds):
            results["side by side"].append(backfill("many", port, 10, accounts=200)[0])
            results["one at a time"].append(backfill("many", port, 10, accounts=200, concurrency=1)[0])
    seconds, _ = summarize(results)
    judge("side by side, faster by", seconds["one at a time"] / seconds["side by side"], least=6)


def main() -> None:
    parts = {part.__name__: part for part in [peers, scale, idle, accounts]}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        require(name in parts, f"there is no part '{name}'. Choose from: {', '.join(parts)}")
        print(parts[name].__doc__, flush=True)
        parts[name](arguments.rounds)
    shutil.rmtree(CACHE / "runs")
    require(not shortfalls, "; ".join(shortfalls))


if __name__ == "__main__":
    main()
