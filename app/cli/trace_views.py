"""Traces as text and as JSON, for the terminal."""

from __future__ import annotations

import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from app.core.trace import Phase, Trace


def _status(trace: Trace) -> str:
    return trace.status or "unfinished"


def _duration(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.0f} ms"


def heading(trace: Trace) -> dict[str, object]:
    return {
        "id": trace.id,
        "started_at": trace.started_at.isoformat(timespec="seconds"),
        "text": trace.text,
        "status": _status(trace),
        "source": trace.source,
        "seconds": round(trace.seconds, 3),
    }


def figures(trace: Trace) -> dict[str, object]:
    counts, seconds = trace.counts(), trace.seconds_by_phase()
    phases = {phase: {"count": counts[phase], "seconds": round(seconds[phase], 4)} for phase in Phase}
    return {**heading(trace), "reply": trace.reply, "phases": phases}


def line(trace: Trace) -> str:
    when, text = f"{trace.started_at:%Y-%m-%d %H:%M}", " ".join(trace.text.split())
    return f"{trace.id:>5}  {when}  {_status(trace):<12}{_duration(trace.seconds):>9}  {text}"


def timeline(trace: Trace) -> str:
    rows = [
        f"{each.began:8.2f} s {_duration(each.seconds):>9}  "
        f"{' ' if each.went_well else '!'} {each.phase:<14}{each.text}"
        for each in trace.moments
    ]
    return "\n".join([line(trace), "", *rows, "", trace.reply])


def comparison(first: Trace, second: Trace) -> str:
    def cell(trace: Trace, phase: Phase) -> str:
        return f"{trace.counts()[phase]} in {_duration(trace.seconds_by_phase()[phase])}"

    rows = [("", f"trace {first.id}", f"trace {second.id}")]
    rows += [(phase.value, cell(first, phase), cell(second, phase)) for phase in Phase]
    table = [f"{label:<16}{left:>18}{right:>18}" for label, left, right in rows]
    replies = [f"{each.id}: {each.reply}" for each in (first, second)]
    return "\n".join([line(first), line(second), "", *table, "", *replies])


@dataclass(frozen=True)
class Summary:
    tasks: int
    by_status: dict[str, int]
    by_source: dict[str, int]
    repaired: int
    median_seconds: dict[str, float]  # by phase, over the tasks that had it

    @classmethod
    def of(cls, traces: Sequence[Trace]) -> Summary:
        spent = {
            phase: [each.seconds_by_phase()[phase] for each in traces if each.counts()[phase]]
            for phase in Phase
        }
        return cls(
            len(traces),
            dict(Counter(map(_status, traces)).most_common()),
            dict(Counter(each.source.value for each in traces).most_common()),
            sum(each.counts()[Phase.REPAIR] > 0 for each in traces),
            {phase.value: round(statistics.median(times), 4) for phase, times in spent.items() if times},
        )

    def as_json(self) -> dict[str, object]:
        return asdict(self)

    def as_text(self) -> str:
        def listed(counts: dict[str, int]) -> str:
            return ", ".join(f"{count} {name}" for name, count in counts.items()) or "none"

        lines = [
            f"Tasks: {self.tasks}, of which {self.repaired} needed a repair",
            f"Outcomes: {listed(self.by_status)}",
            f"Read by: {listed(self.by_source)}",
            "Median time:",
        ]
        return "\n".join(
            lines + [f"  {name:<14}{_duration(time):>9}" for name, time in self.median_seconds.items()]
        )
