"""Slow, obvious twins of forward-backward, on HMMER's local multi-hit profile."""

import numpy as np
from pyhmmer.plan7 import Background
from pyhmmer.plan7 import Transitions as T

from scopbench.alphabet import AMINO_ACIDS


class SlowModel:
    """The states and transitions for sequences of one length, spelt out."""

    def __init__(self, hmm, length):
        self.size = size = hmm.M
        self.emissions = np.array(hmm.match_emissions, float)  # row 0 is unused
        self.background = np.array(Background(hmm.alphabet).residue_frequencies, float)
        self.t = t = np.array(hmm.transition_probabilities, float)
        self.stay, self.move = length / (length + 3), 3 / (length + 3)
        self.null = length * np.log(length / (length + 1)) - np.log(length + 1)
        used = np.zeros(size + 1)
        used[1] = 1 - t[0, T.MD]
        for k in range(1, size):
            used[k + 1] = used[k] * (1 - t[k, T.MD]) + (1 - used[k]) * t[k, T.DM]
        self.entry = used / sum(used[k] * (size - k + 1) for k in range(1, size + 1))

    def odds(self, letter):
        if letter not in AMINO_ACIDS:
            return np.ones(self.size + 1)
        x = AMINO_ACIDS.index(letter)
        return self.emissions[:, x] / self.background[x]

    def moves(self, state, k):
        """Each (next state, its node, probability, whether it emits a residue)."""
        t = self.t[k]
        if state in "NJC":
            yield state, 0, self.stay, True
            yield "T" if state == "C" else "B", 0, self.move, False
        if state == "B":
            yield from (("M", j, self.entry[j], True) for j in range(1, self.size + 1))
        if state == "E":
            yield from (("J", 0, 0.5, False), ("C", 0, 0.5, False))
        if state in "MD":
            yield "E", 0, 1, False
        if state in "MID" and k < self.size:
            yield "M", k + 1, t[T[state + "M"]], True
            if state in "MI":
                yield "I", k, t[T[state + "I"]], True
            if state in "MD":
                yield "D", k + 1, t[T[state + "D"]], False

    def paths(self, rest, state="N", k=0):
        """Each path that emits `rest`: its weight, and the (letter, node) of its matches."""
        if state == "T" and not rest:
            yield 1.0, []
        for following, j, probability, emits in self.moves(state, k):
            if emits and not rest:
                continue
            matched = [(rest[0], j)] if following == "M" else []
            step = probability * (self.odds(rest[0])[j] if matched else 1)
            for weight, later in self.paths(rest[emits:], following, j):
                yield step * weight, matched + later

    def log_odds(self, sequence):
        """The forward algorithm in log space and double precision, in nats."""
        add = np.logaddexp
        with np.errstate(divide="ignore"):
            t, entry = np.log(self.t[1:-1]).T, np.log(self.entry[1:])
        stay, move, none = np.log(self.stay), np.log(self.move), [-np.inf]
        run = np.append(0, np.cumsum(t[T.DD]))  # deleting from the first node to each other
        match = insert = delete = np.full(self.size, -np.inf)
        before, between, after = 0.0, -np.inf, -np.inf
        for letter in sequence:
            onward = add(add(match[:-1] + t[T.MM], insert[:-1] + t[T.IM]), delete[:-1] + t[T.DM])
            insert = np.append(add(match[:-1] + t[T.MI], insert[:-1] + t[T.II]), none)
            begin = add(before, between) + move
            match = add(np.append(none, onward), begin + entry) + np.log(self.odds(letter)[1:])
            delete = add.accumulate(np.append(none, match[:-1] + t[T.MD]) - run) + run
            end = add(add.reduce(match), add.reduce(delete)) + np.log(0.5)
            before, between, after = before + stay, add(between + stay, end), add(after + stay, end)
        return after + move - self.null
