"""The noise editors, Massie's two and DROP3 as plain loops over full matrices. Each returns the set that it keeps."""

import math
from fractions import Fraction
from statistics import fmean


class Slow:
    def __init__(self, similarities, distances, labels, order, k):
        self.s, self.d, self.labels, self.k = similarities.tolist(), distances.tolist(), list(labels), k
        self.order, self.all = list(order), set(order)
        self.ranked = [
            sorted((c for c in self.order if c != q and row[c] > 0), key=lambda c, row=row: -row[c])
            for q, row in enumerate(self.s)
        ]

    def near(self, q, among, k=None):
        return [c for c in self.ranked[q] if c in among][: k or self.k]

    def right(self, q, among, k=None, vote="weighted"):
        near = self.near(q, among, k)
        if near and vote == "unanimous":
            return all(self.labels[c] == self.labels[q] for c in near)
        totals = {}
        for c in near or [c for c in self.order if c in among]:
            weight = self.s[q][c] if near and vote == "weighted" else 1
            totals[self.labels[c]] = totals.get(self.labels[c], 0) + weight
        return max(totals, key=lambda label: round(totals[label], 10), default=None) == self.labels[q]

    def enn(self, vote="weighted"):
        return {q for q in self.all if self.right(q, self.all, vote=vote)}

    def renn(self, vote="weighted"):
        kept = self.all
        while True:
            before, kept = kept, {q for q in kept if self.right(q, kept, vote=vote)}
            if kept == before or len(kept) <= self.k:
                return kept

    def allknn(self, vote="weighted"):
        return {q for q in self.all if all(self.right(q, self.all, j + 1, vote) for j in range(self.k))}

    def tomek(self):
        links = [(q, c) for q in self.all for c in self.near(q, self.all, 1) if self.near(c, self.all, 1) == [q]]
        return self.all - {q for q, c in links if self.labels[q] != self.labels[c]}

    def bbnr(self):
        solves, blame, kept = {c: [] for c in self.all}, dict.fromkeys(self.all, 0), self.all
        for q in self.all:
            right = self.right(q, self.all)
            for c in self.near(q, self.all):
                if right and self.labels[c] == self.labels[q]:
                    solves[c].append(q)
                if not right and self.labels[c] != self.labels[q]:
                    blame[c] += 1
        for c in sorted(self.order, key=lambda c: -blame[c]):
            if blame[c] and all(self.right(q, kept - {c}) for q in solves[c]):
                kept = kept - {c}
        return kept

    def to_enemies(self, q, among):
        return sorted(self.d[q][c] for c in among if self.labels[c] != self.labels[q])

    def drop3(self):
        kept = self.enn()
        radius = {c: min(self.to_enemies(c, kept), default=0) for c in kept}
        for c in sorted((c for c in self.order if c in kept), key=lambda c: -radius[c]):
            associates = [q for q in self.all if c in self.near(q, kept)]
            if sum(self.right(q, kept - {c}) for q in associates) >= sum(self.right(q, kept) for q in associates):
                kept = kept - {c}
        return kept

    def score(self, q, among):
        friends, k = [self.labels[c] == self.labels[q] for c in self.near(q, among)], min(self.k, len(among) - 1)
        if not friends:
            return math.nan
        return 1 - sum(Fraction(sum(friends[:j]), len(friends[:j])) for j in range(1, k + 1)) / k

    def complexity(self, threshold=0):
        kept = {q for q in self.all if not self.score(q, self.all) > 0.5}
        return {q for q in kept if not self.score(q, kept) <= Fraction(str(threshold))}

    def friend_enemy(self, q):
        friends = sorted(self.d[q][c] for c in self.all if c != q and self.labels[c] == self.labels[q])[:3]
        enemies = self.to_enemies(q, self.all)[:3]
        if not friends or not any(enemies):
            return 1 if friends and not any(friends) else math.inf
        return round(fmean(friends) / fmean(enemies), 9)

    def ter(self):
        ratios = {q: self.friend_enemy(q) for q in self.all}
        limits = [math.inf] + [round(1.5 - 0.05 * step, 2) for step in range(15)]
        choices = [{q for q in self.all if ratios[q] <= limit} for limit in limits]
        return max(choices, key=lambda kept: sum(self.right(q, kept) for q in self.all))
