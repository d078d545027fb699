"""Checks a whole theory, or the declarations that the user names."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from porcheck.check.assumptions import assumption_warnings
from porcheck.check.pool import check_all
from porcheck.check.processes import StoppedError, within
from porcheck.check.settings import Settings
from porcheck.language.errors import InputError, likely_spelling
from porcheck.language.theory import Catalog, Checkable
from porcheck.verdicts import Report, Verdict


@dataclass(frozen=True)
class Selection:
    """Declarations of one catalog. Only a `whole` theory shows which assumptions nothing uses."""

    catalog: Catalog
    declarations: tuple[Checkable, ...]
    whole: bool = False


def select(catalogs: Sequence[Catalog], only: Collection[str] = ()) -> list[Selection]:
    """Each theory's own declarations. A name in `only` that none of them has may be an imported one."""
    own = [[d for d in catalog.own if isinstance(d, Checkable)] for catalog in catalogs]
    chosen = [[d for d in declarations if not only or d.name in only] for declarations in own]
    missing = set(only) - {d.name for declarations in chosen for d in declarations}
    known: set[str] = set()
    for catalog, declarations in zip(catalogs, chosen, strict=True):
        everything = [*catalog.paradigms.values(), *catalog.statements.values()]
        declarations.extend(d for d in everything if d.name in missing - known)
        known.update(d.name for d in everything)
    for name in sorted(missing - known):
        raise InputError(f"nothing that gets a verdict is named `{name}`", hint=likely_spelling(name, known))
    return [Selection(c, tuple(d), whole=not only) for c, d in zip(catalogs, chosen, strict=True)]


def check_selections(
    selections: Sequence[Selection],
    settings: Settings,
    jobs: int | None = None,
    on_verdict: Callable[[Verdict], object] | None = None,
) -> Report:
    verdicts: list[Verdict] = []
    warnings: list[str] = []
    for selection in selections:
        found = check_all(selection.declarations, selection.catalog, settings, jobs, on_verdict)
        verdicts.extend(found)
        if selection.whole and selection.catalog.assumptions:
            try:
                warnings += within(settings.timeout, assumption_warnings, selection.catalog, found, settings)
            except StoppedError as error:
                warnings.append(f"the assumptions were not checked for contradictions: {error}")
    return Report(tuple(verdicts), tuple(dict.fromkeys(warnings)))
