"""Breaks a copy of the engine in one way at a time, and shows that the simulation notices each."""

import shutil
import subprocess

from support import CACHE, ROOT, require

HISTORIES = 300
ENGINE = "Sources/SocialSync"
# Each is a file, the text to find, and what to put in its place.
FAULTS = {
    "the mark moves with each page, and no gap is kept": (
        f"{ENGINE}/Walks/WalkState.swift",
        'gaps = node["gaps"]?.elements.map(Gap.init) ?? []',
        'gaps = (node["gaps"]?.elements.map(Gap.init) ?? []).filter(\\.isFull)',
    ),
    "a page and its cursor are committed apart": (
        f"{ENGINE}/Scheduling/StreamTask.swift",
        "        try store.transaction {\n",
        "        try store.transaction { try saveWalk() }\n        try store.transaction {\n",
    ),
    "an entry is removed after one walk": (
        "Sources/Store/Writing/Removals.swift",
        "        let gone = try database.rows(\n",
        '        try database.run("UPDATE entries SET missed_at = ?3 WHERE \\(missed)", values + [.text(now)])\n'
        "        let gone = try database.rows(\n",
    ),
    "budgets are forgotten between runs": (
        f"{ENGINE}/Budgets/RateGate.swift",
        "state: store.budget(key))",
        "state: store.budget(key).flatMap { _ in nil })",
    ),
    "numbered pages are not rewound after a deletion": (
        f"{ENGINE}/Walks/Cursor.swift",
        "private static let rewindLimit = 20",
        "private static let rewindLimit = 0",
    ),
}


def main() -> None:
    copy = CACHE / "planted"
    for name in ["Sources", "Tests", "migrations", "providers"]:
        shutil.rmtree(copy / name, ignore_errors=True)
        shutil.copytree(ROOT / name, copy / name, symlinks=True)
    shutil.copy(ROOT / "Package.swift", copy)
    for fault, (path, old, new) in FAULTS.items():
        original = (ROOT / path).read_text()
        require(old in original, f"{path} has changed; update this fault: {fault}")
        (copy / path).write_text(original.replace(old, new, 1))
        build = subprocess.run(["swift", "build", "--product", "SocialSyncSimulate"], cwd=copy, capture_output=True, text=True)
        require(build.returncode == 0, build.stdout + build.stderr)
        (copy / path).write_text(original)
        command = [str(copy / ".build/debug/SocialSyncSimulate"), "histories", str(HISTORIES)]
        lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
        failures = [line for line in lines if line.startswith("Seed")]
        require(bool(failures), f"the simulation missed this: {fault}")
        print(f"{fault}: caught in {len(failures)} of {HISTORIES} histories. {failures[0]}", flush=True)


if __name__ == "__main__":
    main()
