"""The rows of the Markdown table."""

HEADER = "| Job | compactlint | Compared with | Ratio | Target | Met |\n|---|--:|---|--:|--:|---|"


def faster(job: str, seconds: float, peer: str, peer_seconds: float, at_least: float | None = None) -> str:
    ratio = peer_seconds / seconds
    goal = None if at_least is None else (f"≥ {at_least:g}", ratio >= at_least)
    return _row(job, _time(seconds), f"{peer}, {_time(peer_seconds)}", f"{ratio:.1f}× as fast", goal)


def costs(job: str, seconds: float, base: str, base_seconds: float, at_most: float | None = None) -> str:
    ratio = seconds / base_seconds
    goal = None if at_most is None else (f"≤ {at_most:g}", ratio <= at_most)
    return _row(job, _time(seconds), f"{base}, {_time(base_seconds)}", f"{ratio:.1f}× the time", goal)


def memory(job: str, megabytes: float, at_most: float) -> str:
    return _row(job, f"{megabytes:.0f} MB", "", "", (f"≤ {at_most:g} MB", megabytes <= at_most))


def _row(job: str, figure: str, other: str, ratio: str, goal: tuple[str, bool] | None) -> str:
    verdict = (goal[0], "yes" if goal[1] else "**no**") if goal else ("", "")
    return f"| {' | '.join((job, figure, other, ratio, *verdict))} |"


def _time(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"
