"""Every benchmark of the live path, each in a process of its own. It exits 1 if any misses a target."""

import subprocess
import sys

BENCHMARKS = (
    "arrivals",
    "loads",
    "fanout",
    "request",
    "steadiness",
    "memory",
    "reconnect",
    "many_races",
    "page",
)


def main() -> int:
    failed = []
    for name in BENCHMARKS:
        print(f"\n## {name}\n", flush=True)
        if subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=False).returncode:
            failed.append(name)
    print(f"\nMissed or failed: {', '.join(failed)}." if failed else "\nEvery target was met.")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())
