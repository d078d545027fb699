"""The one way to the verdict `proved`: a certificate's data must settle every goal of its declaration.

The data are a table. `theorems` is a tuple, `choices` has whatever else the goals depend on, and `model`
shows non-vacuity. They come from the search or from a file, and neither is trusted.
"""

from collections.abc import Mapping
from typing import Any

from porcheck.kernel.theorem import RejectedError
from porcheck.language.declarations import Claim
from porcheck.language.paradigms import Paradigm
from porcheck.language.reductions import OBLIGATIONS, Reduction
from porcheck.language.theory import Catalog, Checkable, kind_of
from porcheck.meaning.claims import audit_claim, step_names
from porcheck.meaning.goals import Audit
from porcheck.meaning.reductions import audit_paradigm, audit_reduction
from porcheck.runtime.budget import Budget
from porcheck.verdicts import Accepted, Finding, Status, Verdict

Data = Mapping[str, Any]


def accept(declaration: Checkable, catalog: Catalog, data: Data, budget: Budget) -> Verdict:
    """The proved verdict, or RejectedError. The search then adds its steps and warnings with `replace`."""
    audit = Audit(data["theorems"], catalog)
    value = _audited(declaration, catalog, data, audit, budget)
    obligations = step_names(declaration) if isinstance(declaration, Claim) else ()
    obligations = OBLIGATIONS if isinstance(declaration, Reduction) else obligations
    return Verdict(
        kind_of(declaration),
        declaration.name,
        Status.PROVED,
        tuple(Finding(name, Status.PROVED) for name in obligations),
        assumes=tuple(sorted(audit.assumes)),
        value=value,
        holes=tuple(sorted(audit.holes)),
        accepted=Accepted({**data, "theorems": tuple(audit.used)}, tuple(audit.used.values())),
        span=declaration.span,
    )


def modules_to_accept(declaration: Checkable) -> tuple[str, ...]:
    """Those that load on first use."""
    return ()


def _audited(
    declaration: Checkable, catalog: Catalog, data: Data, audit: Audit, budget: Budget
) -> str | None:
    """Rebuilds every goal and holds it against the audit. It returns the verdict's value, if any."""
    match declaration:
        case Claim():
            return audit_claim(declaration, catalog, data["choices"], audit)
        case Paradigm():
            audit_paradigm(declaration, catalog, data["choices"], audit)
            return None
        case Reduction():
            audit_reduction(declaration, catalog, data["choices"], audit)
            return None
    raise RejectedError(f"a {kind_of(declaration)} has no certificate")
