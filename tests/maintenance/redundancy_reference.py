"""The competence model and the redundancy editors as plain loops over a full matrix of similarities."""

from fractions import Fraction

import reference


class Slow:
    def __init__(self, similarities, labels, order, k=3):
        self.s, self.y, self.order, self.k = similarities.tolist(), list(labels), list(order), k

    def near(self, q, among, k):
        return reference.nearest(self.s[q], [c for c in self.order if c in among and c != q], k)

    def right(self, q, among, k):
        votes = {c: {"similarity": self.s[q][c]} for c in self.near(q, among, k)}
        return reference.vote(votes, self.y, [c for c in self.order if c in among]) == self.y[q]

    def model(self):
        """Reachability, coverage and liability."""
        everyone = set(self.order)
        reach, liability = {q: {q} for q in everyone}, {c: set() for c in everyone}
        for q in everyone:
            right = self.right(q, everyone, self.k)
            for c in self.near(q, everyone, self.k):
                if right and self.y[c] == self.y[q]:
                    reach[q].add(c)
                if not right and self.y[c] != self.y[q]:
                    liability[c].add(q)
        return reach, {c: {q for q in everyone if c in reach[q]} for c in everyone}, liability

    def local_sets(self, alive):
        sets = {}
        for q in alive:
            enemy = max((self.s[q][c] for c in alive if self.y[c] != self.y[q]), default=-2)
            sets[q] = {q} | {c for c in alive if self.s[q][c] > enemy}
        return sets

    def spared(self, kept):
        def support(q):
            return round(sum(self.s[q][c] for c in self.near(q, set(self.order), 3) if self.y[c] == self.y[q]), 9)

        lost = set(self.y) - {self.y[c] for c in kept}
        return kept | {max((c for c in self.order if self.y[c] == label), key=support) for label in lost}

    def cnn(self):
        store, size = {self.order[0]}, 0
        while size < len(store):
            size = len(store)
            for q in self.order:
                if q not in store and not self.right(q, store, 1):
                    store.add(q)
        return store

    def fcnn(self, centrality):
        store = set()
        added = {
            max((c for c in self.order if self.y[c] == label), key=lambda c: round(centrality[c], 9))
            for label in set(self.y)
        }
        while added:
            store |= added
            wrong = {q: self.near(q, store, 1) for q in self.order if q not in store and not self.right(q, store, 1)}
            cells = {c: [q for q in wrong if wrong[q] == [c]] for c in store}
            added = {max(cell, key=lambda q, c=c: self.s[q][c]) for c, cell in cells.items() if cell} or set(wrong)
        return store

    def lssm(self):
        sets = self.local_sets(self.order)
        enemies = [self.near(q, {c for c in self.order if self.y[c] != self.y[q]}, 1) for q in self.order]
        return self.spared({c for c in sets if sum(c in sets[q] for q in sets if q != c) >= enemies.count([c])})

    def lsbo(self):
        sets, kept = self.local_sets(self.lssm()), set()
        for c in sorted((c for c in self.order if c in sets), key=lambda c: len(sets[c])):
            if not sets[c] & kept:
                kept.add(c)
        return kept

    def icfr(self):
        alive = set(self.order)
        while True:
            sets = self.local_sets(alive)
            going = {c for c in alive if len(sets[c]) > sum(c in sets[q] for q in alive)}
            if not going:
                return alive
            alive -= going

    def crr(self):
        cover, pending, kept = self.model()[1], set(self.order), set()
        for c in sorted(self.order, key=lambda c: len(cover[c])):
            if c in pending:
                kept.add(c)
                pending -= cover[c]
        return kept

    def rcr(self):
        (reach, cover, _), pending, kept = self.model(), set(self.order), set()
        while pending:
            best = max(
                (c for c in self.order if c in pending),
                key=lambda c: sum(Fraction(1, len(reach[q] & pending)) for q in cover[c] & pending),
            )
            kept.add(best)
            pending -= cover[best]
        return kept
