"""Breaks a copy of the engine in one way at a time, and shows that the simulation notices each.

Usage: plant_faults.py [--check]. With --check it only makes sure that each fault still applies to the source.
"""

import re
import shutil
import subprocess
import sys
from typing import NamedTuple

from support import CACHE, ROOT, require

MOST_HISTORIES = 1000
BATCH = 10
COPY = CACHE / "planted"
ENGINE = "Sources/SocialSync"


class Fault(NamedTuple):
    name: str
    # The simulator's command, and any option that narrows its histories down.
    histories: str
    path: str
    old: str
    new: str


FAULTS = [
    Fault(
        "the mark moves with each page, and no gap is kept",
        "histories",
        f"{ENGINE}/Paging/Gap.swift",
        "try wrappedValue.map(Merged.init)",
        "try wrappedValue.filter(\\.isFull).map(Merged.init)",
    ),
    Fault(
        "a page and its cursor are committed apart",
        "histories",
        f"{ENGINE}/Streams/PageCommit.swift",
        "var receipt = Receipt(list: list)\n",
        "var receipt = Receipt(list: list)\n"
        "try store.saveWalk(of: list.key, try row(of: list.walk, in: stream))\n"
        'try store.database.execute(script: "COMMIT; BEGIN IMMEDIATE")\n',
    ),
    Fault(
        "an entry is removed after one walk",
        "histories",
        f"{ENGINE}/Streams/PageCommit.swift",
        "let misses = try entries.misses(",
        "_ = try entries.settle(entries.misses(in: reach, firstGeneration: 1), removing: false)\n"
        "let misses = try entries.misses(",
    ),
    Fault(
        "budgets are forgotten between runs",
        "histories",
        f"{ENGINE}/RateLimits/RateGate.swift",
        "Budget(limit, shards: shards, state: state, now: now)",
        "Budget(limit, shards: shards, now: now)",
    ),
    Fault(
        "numbered pages are not rewound after a deletion",
        "histories",
        f"{ENGINE}/Paging/Pager.swift",
        "rewindLimit = 20",
        "rewindLimit = 0",
    ),
    Fault(
        "rule 1: any record steers a walk",
        "hostile --drill=oddRecords",
        "Sources/Mapping/Page.swift",
        "isTrusted: Bool { if case .entry = outcome { !isFromFuture } else { false } }",
        "isTrusted: Bool { true }",
    ),
    Fault(
        "rule 2: marks are never audited",
        "hostile --drill=wrongMark",
        f"{ENGINE}/Paging/HeadPlan.swift",
        "auditInterval = Duration.days(7)",
        "auditInterval = Duration.days(7000)",
    ),
    Fault(
        "rule 3: removals are never held",
        "hostile --drill=hiddenList",
        f"{ENGINE}/Paging/CountCheck.swift",
        "if 2 * (shortfall - usual) < missing",
        "if 0 * (shortfall - usual) < missing",
    ),
    Fault(
        "rule 4: the head always goes before the gaps",
        "hostile --drill=tinyBounds",
        f"{ENGINE}/Paging/Walk.swift",
        "self.state.gapGoesFirst && openGaps > 0",
        "self.state.gapGoesFirst && openGaps < 0",
    ),
    Fault(
        "rule 5: being offline backs off like a refusal",
        "hostile --drill=outage",
        f"{ENGINE}/Streams/FailureKind.swift",
        "case .offline: .minutes(10)",
        "case .offline: .days(1)",
    ),
    Fault(
        "rule 6: a stored budget is not checked against the clock",
        "hostile --drill=mendedClock",
        f"{ENGINE}/RateLimits/Budget.swift",
        "if jump > .zero {",
        "if jump > .days(9000) {",
    ),
    Fault(
        "rule 7: a placeholder is taken for text",
        "hostile --drill=worseCopies",
        "Sources/Descriptors/Schema/ShapeReader.swift",
        'section["placeholders"]',
        'section["none"]',
    ),
    Fault(
        "rule 8: a cap is taken for deletions",
        "hostile --drill=timelineRemovals",
        "Sources/Store/Writing/Removals.swift",
        "isAnywhere = false",
        "isAnywhere = true",
    ),
    Fault(
        "rule 9: a poll asks for the largest page",
        "hostile --drill=billedTimeline",
        f"{ENGINE}/Fetching/PageRequest.swift",
        "page.size ?? size.most",
        "size.most",
    ),
]


def build() -> None:
    command = ["swift", "build", "--product", "SocialSyncSimulate"]
    done = subprocess.run(command, cwd=COPY, capture_output=True, text=True)
    require(done.returncode == 0, done.stdout + done.stderr)


def failures(fault: Fault, first: int, count: int) -> dict[int, str]:
    """What went wrong in these histories, by seed."""
    verb, *options = fault.histories.split()
    command = [str(COPY / ".build/debug/SocialSyncSimulate"), verb, str(count), str(first), *options]
    done = subprocess.run(command, capture_output=True, text=True)
    found = {int(match[1]): match[0] for match in re.finditer(r"^Seed (\d+).*", done.stdout, re.MULTILINE)}
    require(bool(found) == (done.returncode != 0), f"the simulator itself failed: {done.stderr}")
    return found


def first_catch(fault: Fault) -> int:
    for first in range(0, MOST_HISTORIES, BATCH):
        if found := failures(fault, first, BATCH):
            seed = min(found)
            print(f"{fault.name}: caught. {found[seed][:160]}", flush=True)
            return seed
    sys.exit(f"the simulation missed this in {MOST_HISTORIES} histories: {fault.name}")


def main() -> None:
    for fault in FAULTS:
        count = (ROOT / fault.path).read_text().count(fault.old)
        require(count == 1, f"{fault.path} has changed; update this fault: {fault.name}")
    if sys.argv[1:] == ["--check"]:
        return
    for name in ["Sources", "Tests", "migrations", "providers"]:
        shutil.rmtree(COPY / name, ignore_errors=True)
        shutil.copytree(ROOT / name, COPY / name, symlinks=True)
    shutil.copy(ROOT / "Package.swift", COPY)
    seeds = []
    for fault in FAULTS:
        original = (COPY / fault.path).read_text()
        (COPY / fault.path).write_text(original.replace(fault.old, fault.new))
        build()
        (COPY / fault.path).write_text(original)
        seeds.append(first_catch(fault))
    build()
    for fault, seed in zip(FAULTS, seeds, strict=True):
        require(not failures(fault, seed, 1), f"seed {seed} fails without the fault too: {fault.name}")
    print(f"All {len(FAULTS)} faults were caught, each by a history that the whole engine passes.")


if __name__ == "__main__":
    main()
