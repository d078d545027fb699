"""Which declarations get a verdict: a theory's own, or those that the user names."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from porcheck.language.errors import InputError, likely_spelling
from porcheck.language.theory import Catalog, Checkable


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
