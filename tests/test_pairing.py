"""The compiled Islam-Inkpen family against a plain implementation of the thesis's definitions."""

from difflib import SequenceMatcher
from itertools import combinations, product
from os.path import commonprefix

import numpy as np
import pytest
from rapidfuzz.distance import LCSseq

from renome.similarity import tag_search
from renome.similarity.kernels import STEPS
from renome.similarity.prepared import Batch, Side, prepare
from renome.similarity.tag_search import Setting, move_merits, scores_under, uniform

TAGS = 8
CLASSES = np.array([0, 0, 1, 2, 3, 4, 5, 6])


def string_likeness(a, b):
    substring = SequenceMatcher(None, a, b).find_longest_match().size
    lengths = LCSseq.similarity(a, b), len(commonprefix([a, b])), substring
    return sum(length**2 for length in lengths) / (3 * len(a) * len(b))


def plain_scorer(one, other):
    rows, columns, twins = [], list(range(len(other.forms))), []
    for i, form in enumerate(one.forms):
        if same := [j for j in columns if other.forms[j] == form]:
            columns.remove(same[0])
            twins.append((i, same[0]))
        else:
            rows.append(i)
    likeness = {
        (i, j): (
            string_likeness(one.forms[i], other.forms[j]),
            max(float(one.vectors[i] @ other.vectors[j]), 0),
        )
        for i, j in product(rows, columns)
    }
    rarity, m, n = (
        (2 ** (np.outer(one.rarities, other.rarities) - 1)).tolist(),
        len(one.forms),
        len(other.forms),
    )

    def score(weights, allowed, blend):
        def weight(i, j):
            a, b = one.tags[i], other.tags[j]
            return rarity[i][j] * (weights[a] + weights[b]) / 20 * allowed[a][b]

        w, total = blend / 10, sum(weight(i, j) for i, j in twins)
        cells = {
            cell: (w * string + (1 - w) * meaning) * weight(*cell)
            for cell, (string, meaning) in likeness.items()
        }
        while cells:
            i, j = max(cells, key=cells.get)
            total += cells[i, j]
            cells = {(a, b): value for (a, b), value in cells.items() if a != i and b != j}
        return min(total * (m + n) / (2 * m * n), 1)

    return score


class Corpus:
    def __init__(self, seed, count):
        chance = np.random.default_rng(seed)

        def side():
            size = chance.integers(1, 7)
            forms = ["".join(chance.choice(list("abč"), chance.integers(1, 5))) for _ in range(size)]
            vectors = chance.normal(size=(size, 3))
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
            return Side(forms, forms, vectors, chance.random(size), chance.integers(TAGS, size=size))

        sides = [(side(), side()) for _ in range(count)]
        self.pairs, self.scorers = [prepare(*pair) for pair in sides], [plain_scorer(*pair) for pair in sides]
        allowed = np.triu(chance.random((TAGS, TAGS)) < 0.6)
        self.setting = Setting(
            chance.integers(7, 14, TAGS), allowed | allowed.T | np.eye(TAGS, dtype=bool), 6
        )
        self.wanted = self.scores(self.setting) + chance.normal(size=count) / 50

    def scores(self, setting):
        plain = setting.weights.tolist(), setting.allowed.tolist(), setting.blend
        return np.array([score(*plain) for score in self.scorers])

    def merit(self, setting):
        if not (3 <= setting.blend <= 7 and all(7 <= weight <= 13 for weight in setting.weights)):
            return -np.inf
        return round(np.corrcoef(self.scores(setting), self.wanted)[0, 1], 10)


def plain_search(corpus, start):
    def fine(coarse):
        return Setting(coarse.weights[CLASSES], coarse.allowed[np.ix_(CLASSES, CLASSES)], coarse.blend)

    def best_of(settings):
        return max(settings, key=lambda coarse: corpus.merit(fine(coarse)))

    origin, steps = uniform(7, start), range(7 - start[0], 14 - start[0])
    allowed, candidates = origin.allowed.copy(), [set() for _ in range(7)]
    for a, b in combinations(range(7), 2):
        changes = sorted(
            product((None, b), steps, steps), key=lambda c: (c[0] is not None, abs(c[1]) + abs(c[2]))
        )
        best = best_of(origin.moved(a, one, flip).moved(b, other) for flip, one, other in changes)
        allowed[a, b] = allowed[b, a] = best.allowed[a, b]
        for tag in (a, b):
            candidates[tag].add(best.weights[tag])
    best = best_of(Setting(np.array(weights), allowed) for weights in product(*candidates))
    setting, first_gain = fine(best_of(best._replace(blend=blend) for blend in (5, 6, 4, 7, 3))), None
    while True:
        moves = [
            setting.moved(a, step, b)
            for a in range(TAGS)
            for step in STEPS
            for b in range(TAGS, -1, -1)
            if a != b
        ]
        best = max(
            [*moves, *(setting._replace(blend=setting.blend + step) for step in (-1, 1))], key=corpus.merit
        )
        gain = corpus.merit(best) - corpus.merit(setting)
        first_gain = first_gain or gain
        if gain < max(0.05 * first_gain, 1e-9):
            return setting
        weights, blend = best.weights - setting.weights, best.blend - setting.blend
        while corpus.merit(best) > corpus.merit(setting):
            setting, best = best, Setting(best.weights + weights, best.allowed, best.blend + blend)


@pytest.mark.parametrize("seed", range(3))
def test_scores_and_every_moves_merit(seed):
    corpus = Corpus(seed, 30)
    batch, setting = Batch(corpus.pairs), corpus.setting
    assert scores_under(batch, setting) == pytest.approx(corpus.scores(setting))
    merits = move_merits(batch, corpus.wanted, setting)
    for a, s, b in np.ndindex(merits.shape):
        if a != b:
            assert merits[a, s, b] == pytest.approx(corpus.merit(setting.moved(a, STEPS[s], b)), abs=1e-7)


@pytest.mark.parametrize("start", [(10, True), (8, False)])
def test_the_whole_search(start, monkeypatch):
    monkeypatch.setattr(tag_search, "_MOST_COMBINATIONS", 10**6)
    corpus = Corpus(5, 40)
    found, expected = (
        tag_search.search(corpus.pairs, corpus.wanted, CLASSES, start),
        plain_search(corpus, start),
    )
    assert corpus.scores(found) == pytest.approx(corpus.scores(expected))
    assert corpus.merit(found) > corpus.merit(uniform(TAGS, start))
