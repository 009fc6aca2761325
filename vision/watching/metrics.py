"""How much a watcher has done."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from prometheus_client import Metric

PREFIX = "proactive_vision_"
LATENCY_BOUNDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0)  # s
_COUNTERS = {
    "checks": "Frames looked at",
    "skipped": "Checks that needed no analysis",
    "analyses": "Checks whose changes were read or judged",
    "failures": "Analyses that failed",
    "reads": "Regions given to OCR",
    "judgements": "Regions that a model judged",
}


@dataclass
class Metrics:
    checks: int = 0
    analyses: int = 0
    failures: int = 0
    reads: int = 0
    judgements: int = 0
    firings: Counter[str] = field(default_factory=Counter)  # by rule id
    analysis_seconds: float = 0.0  # in all
    last_latency: float | None = None  # s from a frame to its sightings, in the latest analysis
    _latencies: Counter[int] = field(default_factory=Counter)  # by index into LATENCY_BOUNDS

    @property
    def skipped(self) -> int:
        return self.checks - self.analyses

    @property
    def skipped_share(self) -> float:
        return self.skipped / self.checks if self.checks else 0.0

    @property
    def mean_latency(self) -> float | None:
        return self.analysis_seconds / self.analyses if self.analyses else None

    def count_analysis(self, seconds: float) -> None:
        self.analyses += 1
        self.analysis_seconds += seconds
        self.last_latency = seconds
        self._latencies[bisect_left(LATENCY_BOUNDS, seconds)] += 1

    def latency_buckets(self) -> list[tuple[str, float]]:
        """How many analyses took no longer than each bound."""
        bounds = [*map(str, LATENCY_BOUNDS), "+Inf"]
        return list(zip(bounds, accumulate(self._latencies[i] for i in range(len(bounds))), strict=True))


def prometheus_text(sources: Mapping[str, Metrics]) -> str:
    """Each key, such as "screen" or "camera", becomes the label `source`."""
    from prometheus_client import generate_latest

    return generate_latest(_Collector(sources)).decode()


@dataclass(frozen=True)
class _Collector:
    sources: Mapping[str, Metrics]

    def collect(self) -> Iterator[Metric]:
        from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily

        for name, meaning in _COUNTERS.items():
            counter = CounterMetricFamily(PREFIX + name, meaning, labels=["source"])
            for source, metrics in self.sources.items():
                counter.add_metric([source], getattr(metrics, name))
            yield counter
        firings = CounterMetricFamily(PREFIX + "firings", "Sightings of a rule", labels=["source", "rule"])
        share = GaugeMetricFamily(PREFIX + "skipped_ratio", "Share of checks skipped", labels=["source"])
        latency = HistogramMetricFamily(PREFIX + "latency_seconds", "Time per analysis", labels=["source"])
        for source, metrics in self.sources.items():
            for rule, count in metrics.firings.items():
                firings.add_metric([source, rule], count)
            share.add_metric([source], metrics.skipped_share)
            latency.add_metric([source], metrics.latency_buckets(), metrics.analysis_seconds)
        yield from (firings, share, latency)
