"""Whatever a file can say, Python can say, and the objects are the same."""

import dataclasses
import pickle
import subprocess
import sys
from fractions import Fraction

import pytest
import sympy

import porcheck as pc

K, n = sympy.symbols("K n")
M = sympy.Symbol("M")
risk, alloc = sympy.Function("risk"), sympy.Function("alloc")


def parsed(text):
    return pc.parse("import atlas\n" + text).declarations[-1]


@pytest.fixture(scope="module")
def atlas():
    return pc.load("atlas")


def test_a_paradigm_from_text_parts_and_from_objects(atlas):
    from_text = pc.Paradigm(
        "Trans",
        "K: nat",
        environment="S[1..K]: task, T: task",
        protocol="""
            step source[j in 1..K, i in 1..alloc(j, K+1, M)] { draw x, y from S[j]; show x, y; charge 1 }
            step target[i in 1..alloc(K+1, K+1, M)] { draw x, y from T; show x, y; charge 1 }""",
        objective="risk(h, T) <= eps",
        regime="0 < eps < 1/2",
    )
    h, T, eps, j = sympy.symbols("h T eps j")
    ending = [pc.Show("x", "y"), pc.Charge(1)]
    from_objects = pc.Paradigm(
        "Trans",
        {"K": "nat"},
        environment=[pc.Unknown("S", "task", [(1, K)]), "T: task"],
        protocol=[
            pc.Step(
                "source",
                [pc.Range("j", 1, K), pc.Range("i", 1, alloc(j, K + 1, M))],
                [pc.Draw("x, y", sympy.IndexedBase("S")[j]), *ending],
            ),
            pc.Step("target", "i in 1..alloc(K+1, K+1, M)", [pc.Draw(["x", "y"], T), *ending]),
        ],
        objective=risk(h, T) <= eps,
        regime=sympy.And(sympy.Lt(0, eps), eps < sympy.Rational(1, 2)),
    )
    assert from_text == from_objects == atlas["Trans"]
    assert len({from_text, from_objects, atlas["Trans"]}) == 1


def test_loops_choices_and_indexed_objectives(atlas):
    built = pc.Paradigm(
        "Cont",
        sympy.Symbol("n", integer=True, nonnegative=True),
        given=n >= 1,
        environment={"D[1..n]": "task"},
        protocol=pc.Loop(
            "j in 1..n",
            [
                "step phase[i in 1..alloc(j, n, M)] { draw x, y from D[j]; show x, y; charge 1 }",
                pc.Step("checkpoint", body=pc.Choose("g", "hypothesis")),
            ],
        ),
        objective=[
            pc.Objective("risk(h, D[j])", "eps", pc.Range("j", 1, n), indexed=True),
            "for j in 1..n: risk(h, D[j]) - risk(checkpoint[j].g, D[j]) <= forgetting",
        ],
        regime=["all(0 < eps[j] < 1/2 for j in 1..n)", "forgetting >= 0"],
    )
    assert built == atlas["Cont"]


def test_reductions(atlas):
    built = pc.Reduction(
        "trans_to_cont",
        "Trans(K)",
        pc.Use(atlas["Cont"], K + 1),
        "K: nat",
        embed={"D[j]": "ite(j <= K, S[j], T)"},
        compile=[
            pc.Handler("phase", "j, i", when="j <= K", bindings=pc.Binding("source", ["j", "i"])),
            "phase[j, i] when j == K+1 from target[i]",
        ],
        threshold=pc.Assignment("eps", "eps[K+1]"),
    )
    assert built == atlas["trans_to_cont"]


SAME = {
    "paradigm P(r: nat) extends Sup { require best(D) == 0; learners memory <= r; protocol {} }": lambda: (
        pc.Paradigm("P", "r: nat", extends="Sup", require="best(D) == 0", learners="memory <= r", protocol=[])
    ),
    """paradigm P { protocol {
       step s { coin c with 1/3; coin u in 1..2; choose k in 0..M; show c, v = u } } }""": (
        lambda: pc.Paradigm(
            "P",
            protocol=pc.Step(
                "s",
                body=[
                    pc.Coin("c", Fraction(1, 3)),
                    pc.Uniform("u", 1, 2),
                    pc.Choose("k", (0, M)),
                    pc.Show("c", v="u"),
                ],
            ),
        )
    ),
    """reduction r(n: nat): OnDemand(n) <= Sup { given n > 0; embed D = D[1]; overhead (n, 0)
       compile { sample[i] from s = next sample { answer s.j = 1 }
                 output h; budget M; keeps privacy } }""": (
        lambda: pc.Reduction(
            "r",
            "OnDemand(n)",
            "Sup",
            ["n: nat"],
            given=n > 0,
            embed="D = D[1]",
            compile=pc.Handler(
                "sample", ["i"], bindings=pc.Binding("sample", None, "s"), body=pc.Answer("s", "j", 1)
            ),
            output="h",
            budget=M,
            keeps="privacy",
            overhead=(n, 0),
        )
    ),
    "claim c(x: real) { let y = 2*x; given y > 0, y < 1; let z = 1/y; prove z <~ 1/x }": lambda: pc.Claim(
        "c", "x: real", given=[pc.Assignment("y", "2*x"), "y > 0, y < 1"], let={"z": "1/y"}, prove="z <~ 1/x"
    ),
    "claim c(eps: real) { given eps > 0; prove eps > -1, eps != -1/2 }": lambda: pc.Claim(
        "c", sympy.Symbol("ε", positive=True), prove=["ε > -1", "ε ≠ -1/2"]
    ),
    "function f(D: task): nat": lambda: pc.Function("f", "D: task", "nat"),
    "assume a(x: real): x > 0 implies x > vc_dim": lambda: pc.Assumption(
        "a", sympy.Symbol("x", positive=True), condition="x > vc_dim"
    ),
    "attribute rounds: nat": lambda: pc.Attribute("rounds", "nat"),
    "schedule split": lambda: pc.Schedule("split"),
    "world W(m: nat) { inputs m; labels 2; hypotheses all; tasks realizable uniform }": lambda: pc.World(
        "W", "m: nat", inputs="m", labels=2, tasks=pc.Realizable()
    ),
    "world W { inputs 2; labels 2; hypotheses all; tasks realizable [0.1, 9/10] }": lambda: pc.World(
        "W", inputs=2, labels=2, tasks=pc.Realizable([0.1, Fraction(9, 10)])
    ),
    "world W { inputs 1; labels 2; hypotheses [0], [1]; tasks [[1/4, 3/4]]; priors [1] }": lambda: pc.World(
        "W", inputs=1, labels=2, hypotheses=[[0], [1]], tasks=[[["1/4", "3/4"]]], priors=[[1]]
    ),
    """world W { inputs 1; labels 2; hypotheses all; tasks realizable uniform }
       minimax m: One in W at eps = 0, delta = 1/8 expect inf""": lambda: pc.Minimax(
        "m", "One", "W", at={"eps": 0, "delta": Fraction(1, 8)}, expect=float("inf")
    ),
    """world W { inputs 1; labels 2; hypotheses all; tasks realizable uniform }
       obstruction o: All(2) <= One in W at delta = 1/8 overhead (2, 1)""": lambda: pc.Obstruction(
        "o", pc.Use("All", 2), "One", "W", delta="1/8", overhead=(2, 1)
    ),
    'bound b(K: nat): Trans(K) { given K > 0; lower 1/eps; upper 2/eps; cite "a \\"b\\" \\\\" }': lambda: (
        pc.Bound("b", "Trans(K)", "K: nat", given="K > 0", lower="1/eps", upper="2/eps", cite='a "b" \\')
    ),
}


@pytest.mark.long
@pytest.mark.parametrize("text", SAME, ids=lambda text: text.split()[0])
def test_the_same_object_as_the_parser_gives(text):
    built = SAME[text]()
    assert built == parsed(text)
    assert hash(built) == hash(parsed(text))
    assert pickle.loads(pickle.dumps(built)) == built


def test_isinstance_and_frozen(atlas):
    assert isinstance(atlas, pc.Theory)
    assert isinstance(atlas["Sup"], pc.Paradigm)
    assert isinstance(pc.Paradigm("P"), pc.Paradigm)
    assert not isinstance(atlas["Sup"], pc.Reduction)
    assert isinstance(atlas["Sup"].steps["sample"], pc.Step)
    with pytest.raises(dataclasses.FrozenInstanceError):
        pc.Paradigm("P").name = "Q"


@pytest.mark.parametrize(
    ("build", "error", "wanted"),
    [
        (lambda: pc.Paradigm("two words"), pc.InputError, "'two words' is not a name"),
        (lambda: pc.Paradigm("P {} paradigm Q"), pc.InputError, "is not a name"),
        (lambda: pc.Paradigm(3), TypeError, "must be a string, not int"),
        (lambda: pc.Paradigm("P", {"K": int}), TypeError, "a type is a string"),
        (lambda: pc.Paradigm("P", {"K": "natt"}), pc.InputError, "did you mean `nat`"),
        (lambda: pc.Paradigm("P", given="K > 0 require false"), pc.InputError, "<given>:1:7"),
        (lambda: pc.Paradigm("P", given={"K > 0"}), TypeError, "not a set"),
        (lambda: pc.Paradigm("P", given=K == 1), TypeError, "sympy.Eq"),
        (lambda: pc.Paradigm("P", protocol=[pc.Charge(1)]), TypeError, "Step, Loop, not Charge"),
        (lambda: pc.Paradigm("P", objective="risk(h, D)"), pc.InputError, "TERM <= NAME"),
        (lambda: pc.Step("s", body="answer q.k = 1"), pc.InputError, "does not belong in a step"),
        (lambda: pc.Draw("x, y, z", "D"), pc.InputError, "not 3 values"),
        (lambda: pc.Charge(object()), TypeError, "a string, a number or a sympy expression"),
        (lambda: pc.Show(), pc.InputError, "needs a field"),
        (lambda: pc.Reduction("r", "B", "A", overhead=2), TypeError, "a pair"),
        (lambda: pc.Reduction("r", "B", None), TypeError, "solver must be"),
        (lambda: pc.Reduction("r", "B", "A", embed={"D + 1": "D"}), pc.InputError, "neither a name"),
        (lambda: pc.Claim("c", prove=[]), pc.InputError, "prove"),
        (lambda: pc.Bound("b", "Sup", lower=1, cite="two\nlines"), pc.InputError, "one line"),
        (lambda: pc.World("W", inputs=1, labels=2, tasks=[[1, 0]]), TypeError, "made of lists"),
        (lambda: pc.World("W", inputs=1, labels=2, tasks=[]), pc.InputError, "empty list"),
        (lambda: pc.Theory([1]), TypeError, "holds declarations"),
        (
            lambda: pc.Theory(pc.Reduction("r", "Sup", "Supp"), "canonical"),
            pc.InputError,
            "did you mean `Sup`",
        ),
        (lambda: pc.parse("claim c { prove x > 0 }"), pc.InputError, "unknown name `x`"),
        (lambda: pc.load(3), TypeError, "a path"),
        (lambda: pc.load("canonical")["Supp"], KeyError, "did you mean `Sup`"),
        (lambda: pc.check("claim c { prove true }"), pc.InputError, "porcheck.parse"),
        (lambda: pc.to_text(3), TypeError, "not int"),
    ],
)
def test_bad_arguments(build, error, wanted):
    with pytest.raises(error) as caught:
        build()
    assert wanted in str(caught.value)


def test_text_is_never_run_as_python(tmp_path):
    with pytest.raises(pc.InputError):
        pc.prove(f"open({str(tmp_path / 'made')!r}, 'w') == 1")
    assert not list(tmp_path.iterdir())


@pytest.mark.long
def test_a_theory_from_objects_equals_its_file(atlas):
    assert pc.Theory(atlas.declarations, imports="canonical") == atlas
    assert pc.Theory(atlas.declarations, imports=[pc.load("canonical")]) == atlas
    assert pc.parse(pc.to_text(atlas)) == atlas
    assert "Sup" in atlas
    assert "Supp" not in atlas


def test_a_theory_can_import_one_that_has_no_file():
    base = pc.parse("import canonical paradigm Mine extends Sup")
    theory = pc.Theory(["reduction r: Mine <= Sup"], imports={"mine": base})
    assert str(theory) == "import mine\n\nreduction r: Mine <= Sup\n"
    assert pc.Theory(theory.declarations, base)["Mine"] is base["Mine"]


def test_every_public_name_exists():
    assert all(getattr(pc, name).__name__ == name for name in pc.__all__)
    assert not hasattr(pc, "resolve")


@pytest.mark.long
def test_the_import_is_light():
    heavy = "{'lark', 'z3', 'sympy', 'networkx', 'numpy', 'pebble', 'typer'}"
    script = f"import sys, porcheck; print(*{heavy} & set(sys.modules)); porcheck.load('canonical'); "
    script += f"print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\nlark\n"


@pytest.mark.long
def test_plain_reductions_are_checked_without_heavy_libraries():
    command = [sys.executable, "-X", "importtime", "-m", "porcheck", "check", "canonical", "--no-cache"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert loaded & {"z3", "sympy", "networkx", "numpy"} == {"z3"}
