"""A block with no plan behind it: random steps, whose draws, coins and fields depend on each other.

B runs the same steps and shows every value, and the handlers compute the solver's fields from those. A coin
that nothing else needs may be left to the handler instead.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Name:
    """A value as the solver's protocol, B's protocol and a handler write it. B lacks a private coin."""

    kind: str
    solver: str
    reduced: str | None
    handler: str

    def fill(self, template, *others):
        """The template on all three sides, with this value for `{0}` and the others for `{1}` and so on."""
        names = (self, *others)
        sides = ([getattr(name, side) for name in names] for side in ("solver", "reduced", "handler"))
        return [None if None in texts else template.format(*texts) for texts in sides]


def free_form(d, a, b):
    earlier = []
    for step in "uv"[: d.one(1, 2, 2)]:
        earlier = _Step(d, f"{a}{step}", f"{b}{step}", earlier).write()


class _Step:
    def __init__(self, d, a, b, earlier):
        self.d, self.a, self.b = d, a, b
        self.solver, self.reduced, self.handler = [], [], []
        self.bindings = [f"s = {b}[{d.index('i', 'M + 1 - i')}]"]
        self.known, self.own = [], []
        if earlier:
            self._look_back(earlier)

    def write(self):
        d = self.d
        for number in range(d.one(1, 2, 2, 3)):
            d.one(self._coin, self._coin, self._uniform, self._draw, self._choice)(number)
            if d.sometimes():
                self._show(f"f{number}")
        self._show("last")
        d.solver_steps.append(f"step {self.a}[i in 1..M] {{ {'; '.join(self.solver)} }}")
        d.reduced_steps.append(f"step {self.b}[i in 1..M] {{ {'; '.join(self.reduced)} }}")
        d.handlers.append(f"{self.a}[i] from {', '.join(self.bindings)} {{ {'; '.join(self.handler)} }}")
        coins = [name for kind, name in self.own if kind == "bool"]
        if coins and d.sometimes(3):
            count = "sum(ite({}[t].{}, 1, 0) for t in 1..M)".format
            d.judged(count(self.a, coins[0]), count(self.b, d.site("objective", coins[0], *coins)))
        return [(self.a, self.b, kind, name) for kind, name in self.own]

    def _look_back(self, earlier):
        d = self.d
        a, b, kind, name = d.one(*earlier)
        at = d.one("i", "i", "1", "M + 1 - i")
        if kind == "choice":
            self.known.append(
                Name("int", f"{a}[{at}].{name}", f"{b}[{at}].{name}", f"{a}[{d.index(at)}].{name}")
            )
            return
        self.bindings.append(f"o = {b}[{d.index(at, 'i')}]")
        self.known.append(Name(kind, f"{a}[{at}].{name}", f"{b}[{d.index(at, 'i')}].{name}", f"o.{name}"))

    def _condition(self, shared=False):
        """A bool, on the three sides. If `shared`, B's protocol can write it too."""
        d = self.d
        known = [name for name in self.known if name.reduced or not shared]
        if not known:
            return ["i == 1"] * 3
        name = d.one(*known)
        other = d.one(*(other for other in known if other.kind == name.kind))
        templates = {
            "bool": ("{0}", "(not {0})", "({0} != {1})", "({0} or {1})"),
            "int": ("({0} == 1)", "({0} <= {1})"),
        }
        if name.kind not in templates:
            other = d.one(*([n for n in known if n.kind == name.kind and n != name] or [name]))
        return name.fill(d.one(*templates.get(name.kind, ("({0} == {1})",))), other)

    def _coin(self, number):
        d, private = self.d, self.d.sometimes(3)
        if d.sometimes(3):
            laws = [f"ite({side}, 1/4, 2/3)" for side in self._condition(shared=not private)]
        else:
            laws = [d.one("1/2", "1/3", "p")] * 3
        self._random("bool", f"c{number}", "coin {0} with {1}", laws, private, d.probability)

    def _uniform(self, number):
        def site(right):
            return self.d.site("coin", right, "0..2", "1..2")

        self._random("int", f"u{number}", "coin {0} in {1}", ["0..1"] * 3, self.d.sometimes(3), site)

    def _random(self, kind, name, template, laws, private, site):
        self.solver.append(template.format(name, laws[0]))
        if private:
            self.handler.append(template.format(name, site(laws[2])))
            self.known.append(Name(kind, name, None, name))
        else:
            self.reduced.append(template.format(name, site(laws[1])))
            self._shared(kind, name)

    def _draw(self, number):
        d = self.d
        sources = (
            [f"ite({side}, D, E)" for side in self._condition(shared=True)] if d.sometimes() else ["D"] * 2
        )
        self.solver.append(f"draw x{number}, y{number} from {sources[0]}")
        self.reduced.append(f"draw x{number}, y{number} from {d.task(sources[1])}")
        self._shared("input", f"x{number}")
        self._shared("label", f"y{number}")

    def _choice(self, number):
        name = f"k{self.a}{number}"
        self.solver.append(f"choose {name} in 0..1")
        self.reduced.append(f"choose {name} in 0..{self.d.site('range', 1, 0, 2)}")
        self.handler.append(
            self.d.site("answer", "", f"answer s.{name} = 1 - {name}", f"answer s.{name} = 0")
        )
        self.known.append(Name("int", name, name, name))
        self.own.append(("choice", name))

    def _shared(self, kind, name):
        self.reduced.append(self.d.site("scope", f"show {name}", "charge 0"))
        self.known.append(Name(kind, name, name, f"s.{name}"))
        self.own.append((kind, name))

    def _show(self, field):
        d = self.d
        name = d.one(*self.known[-2:])
        alike = [other for other in self.known if other.kind == name.kind]
        other = d.one(*alike)
        way = d.one("plain", "plain", "condition", "either")
        if way == "plain":
            solver, handler = name.solver, d.site("field", name.handler, *(other.handler for other in alike))
        elif way == "condition":
            solver, _, handler = self._condition()
            handler = d.site("field", handler, f"(not {handler})", self._condition()[2])
        else:
            condition = self._condition()
            solver = f"ite({condition[0]}, {name.solver}, {other.solver})"
            guard = d.site("field", condition[2], "true", self._condition()[2])
            handler = f"ite({guard}, {name.handler}, {other.handler})"
        self.solver.append(f"show {field} = {solver}")
        self.handler.append(f"show {field} = {handler}")
