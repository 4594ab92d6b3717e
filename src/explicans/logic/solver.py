"""Z3, asked one question: which of these formulas cannot all be true?"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any

from explicans.logic.formulas import SAME, And, Atom, Exists, ForAll, Formula, Not, Term

# In Z3's own units of work, which do not depend on the machine. A million take about a third of a second.
BUDGET = 3_000_000
_QUICK_BUDGET = 30_000


class Solver:
    """`laws` always hold. `ran_out` says whether a thorough question went unanswered for want of budget."""

    def __init__(self, laws: Iterable[Formula]) -> None:
        import z3

        self.ran_out = False
        self._z3, self._solver = z3, z3.SimpleSolver(ctx=z3.Context())
        self._symbols: dict[object, str] = {}
        self._switches: dict[Formula, Any] = {}
        self._numbers = count()  # of switches, whose names outlast them
        self._script = ["(declare-sort Thing 0)"]
        self._laws: set[Formula] = set()
        self.add(laws)

    def add(self, laws: Iterable[Formula]) -> None:
        for law in (law for law in laws if law not in self._laws):
            self._laws.add(law)
            self._script.append(f"(assert {self._written(law)})")

    def clash(self, formulas: Sequence[Formula], thorough: bool = True) -> list[int] | None:
        """The places of some that cannot all be true, none of them needless; or None, if none are found.

        Unless `thorough`, it tries only the instances that the formulas' own terms suggest.
        """
        core = self._core(formulas, range(len(formulas)), thorough)
        if core is None:
            return None
        for place in reversed(core):
            if place in core:
                fewer = self._core(formulas, [at for at in core if at != place], False)
                core = core if fewer is None else fewer
        return core

    @contextmanager
    def aside(self, lasting: Iterable[Formula]) -> Iterator[None]:
        """What is asked about within this block is then forgotten, but for those `lasting`.

        Each formula that is kept slows every later question.
        """
        for formula in lasting:
            self._switch(formula)
        self._send()
        kept = dict(self._switches)
        self._solver.push()
        yield
        self._solver.pop()
        self._switches = kept

    def _send(self) -> None:
        if self._script:
            self._solver.from_string("\n".join(self._script))
            self._script = []

    def _core(self, formulas: Sequence[Formula], places: Iterable[int], thorough: bool) -> list[int] | None:
        switches = {at: self._switch(formulas[at]) for at in places}
        self._send()
        for by_models in (False, True) if thorough else (False,):
            self._solver.set(mbqi=by_models, rlimit=BUDGET if by_models else _QUICK_BUDGET)
            if (answer := self._solver.check(*switches.values())) == self._z3.unsat:
                used = {switch.get_id() for switch in self._solver.unsat_core()}
                return [at for at, switch in switches.items() if switch.get_id() in used]
        self.ran_out |= thorough and answer == self._z3.unknown
        return None

    def _switch(self, formula: Formula) -> Any:
        if formula not in self._switches:
            name, written = f"on{next(self._numbers)}", self._written(formula)
            self._script.append(f"(declare-const {name} Bool) (assert (=> {name} {written}))")
            self._switches[formula] = self._z3.Bool(name, self._solver.ctx)
        return self._switches[formula]

    def _written(self, formula: Formula) -> str:
        """In SMT-LIB. No word of the user's goes in, since each symbol is a number."""
        if isinstance(formula, Atom):
            terms = [self._term(term) for _, term in formula.roles]
            key = (formula.name, tuple(role for role, _ in formula.roles), formula.marks, formula.amounts)
            symbol = "=" if formula.name == SAME else self._symbol(key, len(terms), "Bool")
            return f"({symbol} {' '.join(terms)})" if terms else symbol
        if isinstance(formula, Not):
            return f"(not {self._written(formula.part)})"
        if isinstance(formula, ForAll | Exists):
            quantifier = "forall" if isinstance(formula, ForAll) else "exists"
            return f"({quantifier} (({self._term(formula.variable)} Thing)) {self._written(formula.part)})"
        start = "and true" if isinstance(formula, And) else "or false"
        return f"({start} {' '.join(map(self._written, formula.parts))})"

    def _term(self, term: Term) -> str:
        return f"x{term}" if isinstance(term, int) else self._symbol(term, 0, "Thing")

    def _symbol(self, key: object, arity: int, sort: str) -> str:
        if key not in self._symbols:
            self._symbols[key] = name = f"s{len(self._symbols)}"
            self._script.append(f"(declare-fun {name} ({'Thing ' * arity}) {sort})")
        return self._symbols[key]
