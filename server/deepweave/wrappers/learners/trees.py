"""One decision tree, or the vote of several."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from deepweave.wrappers.learners.checks import index_in, is_number, is_text, list_of, row_of
from deepweave.wrappers.learners.model import Data, Model, condition
from deepweave.wrappers.learners.training import Features, Training

ENSEMBLE_SIZE = 40


class Trees(Model):
    """A node is [feature, threshold, node up to it, node above it], or a leaf: [the labels' shares]."""

    def __init__(self, learner: str, labels: Sequence[str], data: Data) -> None:
        super().__init__(learner, labels)
        self._trees = self._take(data, "trees", lambda trees: list_of(self._is_tree)(trees) and bool(trees))
        self.reads = frozenset(node[0] for tree in self._trees for node in tree if len(node) > 1)

    def _is_tree(self, tree: Any) -> bool:
        def is_node(place: int) -> bool:
            is_later = index_in(place + 1, len(tree))  # so every walk ends
            node = tree[place]
            return row_of(self._is_shares)(node) or row_of(is_text, is_number, is_later, is_later)(node)

        return isinstance(tree, list) and bool(tree) and all(map(is_node, range(len(tree))))

    def _merits(self, features: Features) -> Sequence[float]:
        leaves = []
        for tree in self._trees:
            node = tree[0]
            while len(node) > 1:
                node = tree[node[3] if features.get(node[0], 0) > node[1] else node[2]]
            leaves.append(node[0])
        return [sum(shares) for shares in zip(*leaves, strict=True)]

    def _evidence(self, label: int) -> Mapping[str, float]:
        """The tests on the way to the label's leaves; one that is passed says more than one that fails."""
        evidence: dict[str, float] = defaultdict(float)
        for tree in self._trees:
            reach = [0.0] * len(tree)
            for place, node in reversed(list(enumerate(tree))):
                if len(node) == 1:
                    reach[place] = node[0][label]
                    continue
                name, limit, below, above = node
                reach[place] = max(reach[below], reach[above])
                evidence[condition(name, limit, True)] += reach[above] - reach[below]
                evidence[condition(name, limit, False)] += (reach[below] - reach[above]) / 10
        return evidence


def fit_tree(training: Training) -> Data:
    """Split by information gain, as C4.5 does."""
    from sklearn.tree import DecisionTreeClassifier

    tree = DecisionTreeClassifier(criterion="entropy", random_state=0)
    tree.fit(training.matrix(scale=False), training.targets, training.weights)
    return {"trees": [_nodes(tree.tree_, training.names)]}


def fit_ensemble(training: Training) -> Data:
    """Extremely randomised trees: unlike a random forest's, each sees the only sample of a rare field."""
    from sklearn.ensemble import ExtraTreesClassifier

    forest = ExtraTreesClassifier(ENSEMBLE_SIZE, random_state=0)
    forest.fit(training.matrix(scale=False), training.targets, training.weights)
    return {"trees": [_nodes(tree.tree_, training.names) for tree in forest.estimators_]}


def _nodes(tree: Any, names: list[str]) -> list[list[Any]]:
    parts = (tree.feature, tree.threshold, tree.children_left, tree.children_right, tree.value[:, 0].round(6))
    return [
        [names[feature], threshold, below, above] if below > 0 else [shares]
        for feature, threshold, below, above, shares in zip(*(part.tolist() for part in parts), strict=True)
    ]
