"""Which labels of a model may move, how far, and the model that results."""

from dataclasses import replace
from math import floor, log10

import numpy as np

import fuzzylab as fl
from fuzzylab.compiling import Array, kernel

# The fields of a move: an edge, its label's gene, the room on each side, bounds, and rounding.
EDGE, GENE, BACK, FORTH, LOW, HIGH, UP, DOWN = range(8)
_REACH = 0.485  # of the room: a little under half, so that rounded neighbours stay apart
_FINENESS = 50  # rounding leaves at least so many places across the room
_NARROWEST = 1e-12  # room, as a share of the edges' size, in which rounding could close it
_NEAR = 1e-2  # of the room: a consequent that was printed and parsed is still its centroid


@kernel
def move_edges(genes: Array, moves: Array, original: Array, edges: Array) -> None:
    """A gene of 0.5 leaves its label exactly as it was."""
    for m in range(len(moves)):
        at = int(moves[m, EDGE])
        shift = min(max(genes[int(moves[m, GENE])] - 0.5, -_REACH), _REACH)
        edge = original[at] + shift * moves[m, BACK if shift < 0 else FORTH]
        if shift != 0 and moves[m, UP] > 0:
            edge = np.rint(edge * moves[m, UP] / moves[m, DOWN]) * moves[m, DOWN] / moves[m, UP]
        edges[at] = min(max(edge, moves[m, LOW]), moves[m, HIGH]) + 0.0


class Labels:
    """The cores of all of a model's partitions, end to end, and a gene for each that may move.

    Attributes:
        edges: (left, right) of each label; then 0 and 1, for a degree that no label changes.
        first: where each column's edges begin.
        offsets: for each output, by how much each label's number lies above its centroid. It is
            empty unless the consequents follow their labels.
    """

    def __init__(self, model: fl.FuzzyModel, data: fl.Dataset, round_edges: bool) -> None:
        self.model, self.offsets = model, _offsets(model)
        cores = [partition.cores.ravel() for partition in model.partitions.values()]
        self.edges = np.concatenate([*cores, [0.0, 1.0]])
        starts = np.cumsum([0, *map(len, cores)]).tolist()
        self.first = dict(zip(model.partitions, starts, strict=False))
        self.n_genes, moves = 0, []
        for name in model.partitions:
            if self._may_move(model.domains[name], data):
                moves += self._moves(model.domains[name], round_edges)
        self.moves = np.array(moves, dtype=float).reshape(-1, DOWN + 1)

    def _may_move(self, domain: fl.Domain, data: fl.Dataset) -> bool:
        cores, column = domain.labels.cores, domain.column
        rooms = cores[1:, 0] - cores[:-1, 1]
        if not len(rooms) or rooms.min() <= _NARROWEST * abs(cores).max(initial=1e-200):
            return False
        if column in self.model.schema.outputs:
            return bool(self.offsets)
        # Where each value has a label to itself, the labels are the values' names.
        values = np.unique(column.read(data.values[data.schema.index[column.name]]))
        positions = domain.labels.position(values)
        return bool(len(np.unique(positions)) < len(values) or (positions % 1).any())

    def _moves(self, domain: fl.Domain, round_edges: bool) -> list[tuple[float, ...]]:
        cores, first, moves = domain.labels.cores, self.first[domain.column.name], []
        rooms = np.pad(cores[1:, 0] - cores[:-1, 1], 1, mode="edge").tolist()
        low, high = domain.extent
        for at, edge in enumerate(cores.ravel().tolist()):
            if (at, edge) in ((0, low), (cores.size - 1, high)):  # it goes on reaching the end
                continue
            room = rooms[at // 2 :][:2]
            digits = -floor(log10(min(room) / _FINENESS))
            scales = (10.0 ** max(digits, 0), 10.0 ** max(-digits, 0)) if round_edges else (0, 0)
            moves.append((first + at, self.n_genes + at // 2, *room, low, high, *scales))
        self.n_genes += len(cores)
        return moves

    def moved(self, genes: np.ndarray, kept: np.ndarray) -> fl.FuzzyModel:
        """The model with these genes, and only the rules at the positions `kept`."""
        edges, model = self.edges.copy(), self.model
        move_edges(np.array(genes, dtype=float), self.moves, self.edges, edges)
        partitions = {
            name: fl.Partition(edges[first:][: 2 * len(old)].reshape(-1, 2), old.names)
            for (name, old), first in zip(
                model.partitions.items(), self.first.values(), strict=True
            )
        }
        rules = [fl.Rule(*model.rules[position][:4]) for position in kept.tolist()]
        outputs = [
            d._replace(partition=partitions.get(d.column.name)) for d in model.domains.outputs
        ]
        if self.offsets and outputs != model.domains.outputs:
            numbers = [_centroids(d) + own for d, own in zip(outputs, self.offsets, strict=True)]
            rules = [
                r._replace(
                    consequent=tuple(map(np.ndarray.item, numbers, r.labels or (), strict=True))
                )
                for r in rules
            ]
        return replace(model, rules=rules, partitions=partitions, observed=None, scores={})


def _centroids(domain: fl.Domain) -> np.ndarray:
    return np.array([domain.centroid(label) for label in range(len(domain.labels))])


def _offsets(model: fl.FuzzyModel) -> list[np.ndarray]:
    """Consequents follow their labels if each is its label's centroid, or is never read."""
    if model.adds_up or not model.rules or any(rule.labels is None for rule in model.rules):
        return []
    if model.combination == "centre_of_gravity":
        return [np.zeros(len(domain.labels)) for domain in model.domains.outputs]
    labels = np.array([rule.labels for rule in model.rules]).T
    numbers = np.array([rule.consequent for rule in model.rules]).T
    found = []
    for domain, own, values in zip(model.domains.outputs, labels, numbers, strict=True):
        offsets, cores = np.zeros(len(domain.labels)), domain.labels.cores
        offsets[own] = excess = values - _centroids(domain)[own]
        room = (cores[1:, 0] - cores[:-1, 1]).min(initial=np.inf)
        if (offsets[own] != excess).any() or abs(excess).max() > _NEAR * room:
            return []
        found.append(offsets)
    return found
