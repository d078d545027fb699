"""`compiler.admissibility`: the compiled learner is in B's class.

Its memory is the solver's plus the instances held. Another attribute is the solver's if the compiler is the
identity or `keeps` it, and otherwise may be anything.
"""

from collections.abc import Container, Iterator
from dataclasses import replace

from porcheck.kernel.formulas import conjunction, implies
from porcheck.kernel.terms import BUDGET, FALSE, MEMORY, Field, Role, Term, Var, subterms
from porcheck.language.paradigms import Choose, Loop, Show, Step, introduced, terms_of, where_of
from porcheck.meaning import memory
from porcheck.meaning.definedness import defined
from porcheck.meaning.labels import Labelled
from porcheck.meaning.routing import Routing
from porcheck.meaning.scopes import compiler_terms
from porcheck.meaning.setting import Setting
from porcheck.meaning.side import Party, same
from porcheck.meaning.unfolding import Transparent


def attributes(setting: Setting) -> list[Var]:
    """Those that B's class asks about, apart from memory."""
    names = conjunction(*setting.reduced.paradigm.learners).free_variables
    return [var for var in names if var.role == Role.ATTRIBUTE and var != MEMORY]


def is_counted(routing: Routing, interleaved: bool) -> bool:
    """Whether B asks about memory, and the lazy schedule bounds it. If it does not, it may be anything."""
    terms, count = compiler_terms(routing.setting.reduction), len(routing.setting.reduction.handlers)
    fields = (part for part in subterms(*terms) if isinstance(part, Field))
    keeps_coins = any(not field.binding and field.handler in range(count) for field in fields)
    return not (interleaved or keeps_coins) and MEMORY in subterms(*routing.setting.reduced.paradigm.learners)


def in_class(
    routing: Routing, kept: Container[str], holds_nothing: bool, interleaved: bool = False
) -> Iterator[Labelled]:
    setting, reduced, own = routing.setting, routing.setting.reduced, routing.setting.reduction.own
    wanted, known = conjunction(*reduced.paradigm.learners), setting.in_environment.meeting(*setting.learners)
    values: dict[Var, Term] = {
        var: replace(var, name=f"#compiled {var.name}") for var in attributes(setting) if var.name not in kept
    }
    subject, values[MEMORY] = reduced.term(wanted), replace(MEMORY, name="#compiled memory")
    if is_counted(routing, interleaved):
        values[MEMORY] = MEMORY + 1 if own and own.privates else MEMORY
        yield from memory.lazy_schedule_works(routing)
        yield from memory.nothing_is_held(routing) if holds_nothing else ()
        for step in () if holds_nothing else routing.solver.paradigm.steps:
            context, held = memory.Moment(routing, step).holding(known)
            meets = reduced.term(wanted, values={**values, MEMORY: values[MEMORY] + held})
            yield context.knowing(defined(meets)).goal("holding", meets, setting.reduction, subject)
    meets = reduced.term(wanted, values=values)  # Where A has no step instance, nothing is held.
    yield known.knowing(defined(meets)).goal("learner", meets, setting.reduction, subject)


def identity(setting: Setting) -> Labelled:
    reduction, solver, reduced = setting.reduction, setting.solver, setting.reduced
    plain = not (reduction.output or reduction.own or reduction.runs)
    plain = plain and all(handler.implicit for handler in reduction.handlers)
    alike = plain and _outline(solver.paradigm.protocol or ()) == _outline(reduced.paradigm.protocol or ())
    equal = conjunction(same((setting.cap,), (BUDGET,)), *_equal_steps(setting)) if alike else FALSE
    return setting.in_environment.goal("identity", equal, reduction)


def _outline(parts: tuple[Step | Loop, ...]) -> list[object]:
    """Everything about a protocol but its terms."""

    def statement(line: object) -> object:
        fields = [field.name for field in line.fields] if isinstance(line, Show) else []
        return type(line), introduced(line), fields, isinstance(line, Choose) and line.ends is None

    return [
        _outline(p.body) if isinstance(p, Loop) else (p.name, len(p.ranges), list(map(statement, p.body)))
        for p in parts
    ]


def _equal_steps(setting: Setting) -> Iterator[Term]:
    """B's protocol is read on the values of A's run."""
    solver = setting.solver
    reduced = Transparent(Party.SOLVER, setting.reduced.paradigm, setting.reduced.args, setting.cap)
    for name, step in solver.paradigm.steps.items():
        instance, of_b = solver.instance(name), reduced.instance(name)  # Their indices may differ in type.
        exists, also = solver.exists(instance), reduced.exists(of_b)
        yield from (implies(exists, reduced.exists(instance)), implies(also, solver.exists(of_b)))
        for own, other in zip(step.body, reduced.paradigm.steps[name].body, strict=True):
            mine, theirs = ((*terms_of(line), where_of(line)) for line in (own, other))
            yield implies(exists, same(solver.terms(mine, instance), reduced.terms(theirs, instance)))
