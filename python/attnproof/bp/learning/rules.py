"""The priors and rule weights of a knowledge base, each shared by all its groundings.

A row of a compiled table is true if one of some trials succeeds, each with a number of the file as
its chance. So counts of rows give counts of trials, and those give the numbers.
"""

import numpy as np

from attnproof.bp.contraction.tables import Floats
from attnproof.bp.formats import knowledge
from attnproof.bp.network import Network


class SharedNumbers:
    """The parameters are the file's numbers that may change. `prior` is added to the successes of
    each, and to its failures."""

    def __init__(self, network: Network, base: knowledge.Origin, prior: float) -> None:
        self._base, self._prior = base, prior
        self._free = [number for number in base.numbers if number.learned]
        self.start = np.array([float(number.value) for number in self._free])
        # The chances that never change follow the parameters.
        rows = [trials for name in network.names for trials in base.trials[name]]
        rows = [(knowledge.NEVER,) * (2 - len(trials)) + trials for trials in rows]
        others = list(dict.fromkeys(n for trials in rows for n in trials if not n.learned))
        place = {number: k for k, number in enumerate([*self._free, *others])}
        self._others = np.array([float(number.value) for number in others])
        self._trials = np.array([[place[number] for number in trials] for trials in rows])

    def _chances(self, parameters: Floats) -> Floats:
        """(2, rows): the chance of each row's first and second trial."""
        chances: Floats = np.concatenate([parameters, self._others])[self._trials.T]
        return chances

    def entries(self, parameters: Floats) -> Floats:
        first, second = self._chances(parameters)
        return np.stack([(1 - first) * (1 - second), first + (1 - first) * second], 1).ravel()

    def loosened(self, parameters: Floats) -> Floats:
        return parameters

    def log_prior(self, parameters: Floats) -> float:
        return (
            self._prior * float(np.log(parameters * (1 - parameters)).sum()) if self._prior else 0
        )

    def best(self, counts: Floats, parameters: Floats) -> Floats:
        """The second trial is made only if the first fails. A number that no case tries is kept."""
        (first, second), (false, true) = self._chances(parameters), counts.reshape(-1, 2).T
        chance = first + (1 - first) * second
        by_first = true * np.divide(first, chance, out=np.zeros_like(chance), where=chance > 0)

        def summed(of_first: Floats, of_second: Floats) -> Floats:
            both = np.bincount(self._trials.T.ravel(), np.concatenate([of_first, of_second]))
            return np.pad(both, (0, len(parameters)))[: len(parameters)].astype(float)

        successes = summed(by_first, true - by_first) + self._prior
        trials = summed(false + true, false + true - by_first) + 2 * self._prior
        shares: Floats = np.divide(successes, trials, out=parameters.copy(), where=trials > 0)
        # At 0 or 1 a number would rule cases out, and would not be learned again.
        return np.where(trials > 0, shares.clip(1e-9, 1 - 1e-9), shares)

    def network(self, parameters: Floats) -> Network:
        fitted = dict(zip(self._free, parameters.tolist(), strict=True))
        return knowledge.parse(self._base.rewritten(fitted), self._base.source)
