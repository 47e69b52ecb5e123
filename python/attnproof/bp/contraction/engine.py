"""Each question, as a few calls of compiled code."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from attnproof.bp import rounding
from attnproof.bp.contraction import ordering, passes, planning, reading, slicing
from attnproof.bp.contraction.tables import Flags, Floats, Ints, tables_of
from attnproof.bp.contraction.tree import Tree
from attnproof.bp.evidence import SOFT_ROUNDINGS
from attnproof.bp.network import Network
from attnproof.bp.plan import TooLarge


@dataclass(frozen=True)
class Case:
    """What is observed: a weight for each state, which is 0 if the state is ruled out."""

    weights: Floats
    #: The variables that have a weight other than 1.
    observed: Flags


@dataclass(frozen=True)
class Run:
    """A tree after its pass up."""

    alive: Flags
    counts: Ints
    tree: Tree
    up: passes.Pass
    #: The place in `up` of each listed entry.
    places: Ints
    logs: bool
    log_scale: float

    @property
    def root(self) -> Floats:
        """In logs, with the scale put back."""
        table = self.up.values[self.tree.start[-2] :]
        with np.errstate(divide="ignore"):
            return (table if self.logs else np.log(table)) + self.log_scale

    def error_bound(self, roundings: float, states: int, *later: passes.Pass) -> float:
        """For the shares of so many masses, from this pass and any `later` ones."""
        if not self.logs:
            return rounding.plain_error_bound(roundings, states)
        # The tables' own logs do not bound those of a product of two, or of a sum of such.
        in_tables = max(one.extreme.max() for one in (self.up, *later))
        largest = 2 * in_tables + math.log1p(len(self.up.values))
        return rounding.log_error_bound(roundings, states, float(largest))


@dataclass(frozen=True)
class Marginals:
    row: Floats
    log_mass: float
    #: No entry of `row` is further than this from the posterior.
    error_bound: float = math.inf


class Contractions:
    """Raises TooLarge if the network, with nothing observed, needs more than `limit` entries.

    Besides the network's tables, there is one for each variable, which holds its soft evidence.
    With `keep_zeros`, every entry is listed, so that `entries` may be given any values.
    """

    def __init__(self, network: Network, limit: float, keep_zeros: bool = False) -> None:
        self.network, self.limit, factors = network, limit, network.factors
        n, sizes = len(network.sizes), network.sizes
        self._listed = [
            np.ones(len(f.entries), bool) if keep_zeros else f.non_zero for f in factors
        ]
        scopes = [*(factor.scope for factor in factors), *((v,) for v in range(n))]
        self.tables = tables_of(network.offsets, scopes, [*self._listed, *map(_ones, sizes)])
        #: One for each listed entry of the network's own tables.
        self.entries = self._of_listed([factor.floats for factor in factors])
        self.entry_logs: Floats | None = None
        if not all(factor.fits_floats for factor in factors):
            self.entry_logs = self._of_listed([factor.logs for factor in factors])
        self._roundings = np.array([f.roundings for f in factors] + [SOFT_ROUNDINGS] * n, float)
        self._starts, self._nothing = self.tables.offsets[:-1], np.zeros(n, bool)
        self._owner = np.repeat(np.arange(n), sizes)
        self._unmentioned = np.diff(self.tables.mention_start) == 1
        self._order = (
            planning.long_order(self.tables, limit) if n > ordering.MAX_VARIABLES else None
        )
        everything = np.concatenate([np.ones(len(factors), bool), self._unmentioned])
        counts = slicing.prune(self.tables, everything, np.ones(network.offsets[-1], bool))
        tree, order = planning.search(
            self.tables, counts, everything, self._nothing, False, self._order
        )
        #: The entries of all products, with nothing observed. Evidence only lowers it.
        self.work = self._within_limit(tree, "exact inference on this network").work
        self._order = np.argsort(np.argsort(order, kind="stable"))

    def _of_listed(self, tables: list[Floats]) -> Floats:
        return np.concatenate(
            [[], *(t[mask] for t, mask in zip(tables, self._listed, strict=True))]
        )

    def _within_limit(self, tree: Tree, what: str) -> Tree:
        if tree.work > self.limit:
            needed = f"about {tree.work:.2g}" if tree.work < math.inf else "over 1e12"
            raise TooLarge(
                f"{what} needs {needed} table entries, which is more than {int(self.limit):,}. "
                "Raise the limit with --max-entries, or approximate with --loopy."
            )
        return tree

    @cached_property
    def _table_of(self) -> Ints:
        return np.argsort([factor.scope[-1] for factor in self.network.factors])

    def flags(self, variables: Sequence[int]) -> Flags:
        flags = self._nothing.copy()
        flags[list(variables)] = True
        return flags

    def case(self, states: Ints, soft: Floats) -> Case:
        """From the index of each variable's observed state, or -1, and the soft weights."""
        seen = states[self._owner]
        weights = soft * ((seen < 0) | (seen == np.arange(len(soft)) - self._starts[self._owner]))
        return Case(weights, np.logical_or.reduceat(weights != 1, self._starts))

    def active(self, case: Case, wanted: Flags | None) -> Flags:
        """The tables that bear on the evidence and the wanted variables, by default all."""
        factors = len(self.network.factors)
        if wanted is None or not self.network.is_bayesian:
            active = np.ones(len(self._roundings), bool)
        else:
            active = slicing.with_ancestors(self.tables, self._table_of, wanted | case.observed)
        soft = np.logical_or.reduceat((case.weights != 0) & (case.weights != 1), self._starts)
        active[factors:] = soft | self._unmentioned
        return active

    def plan(
        self, case: Case, active: Flags, late: Flags | None = None, maximise: bool = False
    ) -> tuple[Flags, Ints, Tree] | None:
        """The states that are left, their number for each variable, and a tree. None if some
        variable has no state left."""
        alive, late = case.weights > 0, self._nothing if late is None else late
        counts = slicing.prune(self.tables, active, alive)
        if not counts.all():
            return None
        tree, _ = planning.search(self.tables, counts, active, late, maximise, self._order)
        return alive, counts, self._within_limit(tree, "this question")

    def run(
        self, case: Case, active: Flags, plan: tuple[Flags, Ints, Tree] | None, logs: bool = False
    ) -> Run | None:
        """The pass up, in logs only if plain floats will not do. None if the mass is zero."""
        if plan is None:
            return None
        alive, counts, tree = plan
        logs = logs or self.entry_logs is not None
        entries = np.concatenate([self.entries, case.weights])
        if logs:
            with np.errstate(divide="ignore"):
                entries = np.log(entries)
            if self.entry_logs is not None:
                entries[: len(self.entries)] = self.entry_logs
        up, places = passes.leaves(
            self.tables, entries, self._roundings, alive, active, counts, tree, logs
        )
        log_scale = passes.pass_up(tree, counts, up, logs)
        if math.isnan(log_scale):
            del up
            return self.run(case, active, plan, logs=True)
        run = Run(alive, counts, tree, up, places, logs, log_scale)
        return run if run.root.max() > -math.inf else None

    def both_ways(
        self, case: Case, active: Flags, plan: tuple[Flags, Ints, Tree] | None
    ) -> tuple[Run, passes.Pass] | None:
        for logs in (False, True):
            if (run := self.run(case, active, plan, logs)) is None:
                break
            down, finished = passes.pass_down(run.tree, run.counts, run.up, run.logs)
            if finished:
                return run, down
            del run, down
        return None

    def marginals(self, case: Case, wanted: Flags | None = None) -> Marginals:
        """Only the entries of the `wanted` variables mean anything, by default all. An impossible
        case gets zeros and -inf."""
        active = self.active(case, wanted)
        if (done := self.both_ways(case, active, self.plan(case, active))) is None:
            return Marginals(np.zeros(len(case.weights)), -math.inf)
        run, down = done
        row = run.alive.astype(float)
        roundings = reading.read_marginals(
            self.tables.offsets, run.alive, run.counts, run.tree, run.up, down, run.logs, row
        )
        bound = run.error_bound(roundings, int(run.counts.max()), down)
        return Marginals(row, float(run.root[0]), bound)


def _ones(size: int) -> Flags:
    return np.ones(size, bool)
