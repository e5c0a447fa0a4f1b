"""How right each reading of a page is, by the scorer's rules."""

from __future__ import annotations

from functools import lru_cache
from math import inf
from statistics import mean

import numpy as np
from corpus import matching

from deepweave.pages import text_of
from deepweave.records import Form, Reading

LEAST_MERIT = 0.75  # a page without such a reading teaches nothing


class Contests:
    """The candidates of many pages in one row, each page's competing for its probability."""

    def __init__(self, merits: list[list[float]], weights: list[float]) -> None:
        counts = np.array(list(map(len, merits)))
        self._starts, self.owner = np.cumsum(counts) - counts, np.repeat(np.arange(len(merits)), counts)
        self._merits = np.concatenate([np.array(own) / max(own) for own in merits])
        self._weights = np.array(weights)

    def cost(self, scores: np.ndarray) -> tuple[float, np.ndarray]:
        """How improbable the scores make the right candidates, and its slope by each score."""
        starts, owner, merits = self._starts, self.owner, self._merits
        odds = np.exp(scores - np.maximum.reduceat(scores, starts)[owner]) + 1e-200
        total, right = np.add.reduceat(odds, starts), np.add.reduceat(odds * merits, starts)
        slope = self._weights[owner] * (odds / total[owner] - odds * merits / right[owner])
        return self._weights @ np.log(total / right), slope


def merits_of(readings: list[Reading], truth: list, is_detail: bool, largest: float = inf) -> list[float]:
    """1 for the right readings, less for the nearly right."""
    if is_detail or not truth:
        return [float(reading.form is (Form.DETAIL if is_detail else Form.EMPTY)) for reading in readings]
    judged = [
        judge(r, truth) if max(r.sizes, default=0) < 1.3 * largest + 40 else (0.0, 0.0) for r in readings
    ]
    best_f1, best_share = max(judged)
    right = [f1 == best_f1 > 0 and share >= best_share - 0.015 for f1, share in judged]
    if len(truth) == 1 and any(right):  # the scorer would accept the whole page; a user would not
        tightest = min(reading.size for reading, is_right in zip(readings, right, strict=True) if is_right)
        right = [
            is_right and r.size <= 2 * tightest + 200 for r, is_right in zip(readings, right, strict=True)
        ]
    return [best_f1 if is_right else 0.1 * f1**6 for is_right, (f1, _) in zip(right, judged, strict=True)]


_pieces = lru_cache(maxsize=5000)(matching.pieces)
_squash = lru_cache(maxsize=5000)(matching.squash)


def judge(reading: Reading, truth: list) -> tuple[float, float]:
    """Record F1 by the scorer's rules, pairing greedily for speed, and the share of the true text held."""
    if reading.form not in (Form.LIST, Form.SINGLE) or not 0.4 < len(reading.spans) / len(truth) < 2.5:
        return 0.0, 0.0
    texts = [_squash(text_of(reading.outline.nodes[start:end])) for start, end in reading.spans]
    shares, resume = [], 0
    for i, record in enumerate(truth):
        key, whole = _pieces(record["key"]), _pieces(record["text"])
        nearby = range(resume, min(len(texts), resume + 4 + abs(len(texts) - len(truth))))
        held = [
            (matching.share_held(whole, texts[j]), -j)
            for j in nearby
            if matching.share_held(key, texts[j]) >= 0.8
        ]
        share, place = max(held[:2], default=(0.0, 0), key=lambda pair: (round(pair[0], 1), pair[1]))
        if share >= 0.7 and not matching.holds_neighbour(truth, i, texts[-place]):
            shares.append(share)
            resume = 1 - place
    return 2 * len(shares) / (len(texts) + len(truth)), mean(shares or [0.0])
