"""Where to look for a point at which an endless sum or product, or an integral, diverges."""

from collections.abc import Iterator

from porcheck.kernel.terms import Term
from porcheck.prover.algebra.convert import Converter
from porcheck.prover.algebra.expr import UnsupportedError
from porcheck.prover.algebra.signs import CaseSplitError
from porcheck.prover.cases import Case, assuming, fully_refined
from porcheck.prover.domain import Domain

_MAX_SPLITS = 60


def doubtful_parts(total: Term, hypotheses: tuple[Term, ...], everywhere: Domain) -> Iterator[Domain]:
    """Domains that cover every point of the hypotheses at which convergence is not shown.

    The normal form of a total exists only once its convergence is shown, so converting it is the test.
    """
    try:
        stack = [case.domain for case in fully_refined(assuming(Case(everywhere), hypotheses))]
    except UnsupportedError:
        stack = [everywhere]
    splits = 0
    while stack:
        domain = stack.pop()
        try:
            if not domain.is_plainly_empty:
                Converter(domain, opaque=False).number(total)
        except CaseSplitError as undecided:
            if (splits := splits + 1) > _MAX_SPLITS:
                yield domain
            else:
                stack += [domain.assume(fact) for fact in (undecided.fact, undecided.fact.opposite)]
        except (UnsupportedError, OverflowError):
            yield domain
