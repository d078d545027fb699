"""The slips of a first day get advice that fits. In each case `§` marks where the caret belongs."""

import pytest

from porcheck.language.errors import InputError
from porcheck.language.loader import parse_theory
from porcheck.language.resolve import resolve

PRELUDE = """paradigm P {
  environment D: task
  protocol { step sample[i in 1..M] { draw x, y from D; show x, y; charge 1 } }
  objective risk(h, D) <= eps
}
paradigm Many(k: nat) extends P
"""


def claim(lines):
    return f"claim c(x: real, n: nat) {{ {lines} }}"


def prove(statement):
    return claim(f"prove {statement}")


def about(lines):
    return f"claim c(X: random, u: vector, n: nat, a[1..n]: real) {{ {lines} }}"


def paradigm(clauses):
    return f"paradigm Q extends P {{ {clauses} }}"


def step(lines):
    return paradigm(f"protocol {{ step s[i in 1..M] {{ {lines} }} }}")


def reduction(clauses):
    return f"reduction r: P <= P {{ {clauses} }}"


COMMENT, RANGE, RELATION, IMPORT = (
    "starts with `#`",
    "two dots",
    "harder paradigm on the right",
    "`import NAME`",
)
SLIPS = [
    ("§% hello", COMMENT),
    ("§/* hello */", COMMENT),
    ("§-- hello", COMMENT),
    (prove("x > 0 §% since it is"), COMMENT),
    (prove("x > 0 /§/ since it is"), COMMENT),
    (prove("n §% 2 == 0"), "remainder"),
    (prove("n /§/ 2 == 0"), "floor(a/b)"),
    ('import §"canonical"', IMPORT),
    ("import atlas§.por", IMPORT),
    ("import atlas§, known_bounds", IMPORT),
    ("§from atlas import Sup", IMPORT),
    ("§theorem t(x: real) { prove x == x }", "`claim NAME"),
    ("claim c(x: real)§: x > 0", "`claim NAME"),
    ("§def f(x: real): real = x", "`function f"),
    ("function f(x: real) §-> real", "`function f"),
    ("assume x §> 0", "`assume NAME"),
    ("paradigm Q§: P", "extends"),
    ("paradigm Q(Sup§) { }", "extends"),
    ("paradigm Q extends P§:", "braces"),
    ("claim c { prove true§", "`{` above is never closed"),
    ("claim c(x§, y: real) { prove x == y }", "its own type"),
    ("claim c(x: real §> 0) { prove x == x }", "`given`"),
    ("claim c(x: §float) { prove x == x }", "`real`"),
    ("claim c { prove §z > 0 }", "`z: real`"),
    ("reduction r: P <= Many(§K)", "`reduction r(K: nat)`"),
    ("reduction r(k: nat): P <= Many(§K)", "did you mean `k`?"),
    ("reduction r(K§): P <= Many(K)", "its own type"),
    ("reduction r: P <= Many§[2]", "round brackets"),
    ("reduction r: P §>= P", RELATION),
    ("reduction r: P §-> P", RELATION),
    ("reduction P §<= P", RELATION),
    ("reduction r: P <= P §<= P", "two paradigms"),
    ("reduction p§-to-p: P <= P", "letters, digits"),
    (reduction("overhead §2*M + 1"), "`overhead (2, 1)`"),
    (reduction("overhead (2*M + 1§)"), "`overhead (2, 1)`"),
    (reduction("embed D §-> D"), "`embed D = TERM`"),
    (reduction("threshold eps§/2"), "`threshold eps = TERM`"),
    (reduction("§sample[i] from sample[i]"), "belongs in `compile"),
    (reduction("compile { sample[i] §= sample[i] }"), "`STEP[i] from STEP[i]`"),
    (reduction("compile { §step sample[i] from sample[i] }"), "`STEP[i] from STEP[i]`"),
    (reduction("compile { sample[i §in 1..M] from sample[i] }"), "no ranges"),
    (paradigm("objective §risk(h) <= eps"), "risk(h, D)"),
    (paradigm("objective minimize §risk(h, D)"), "`objective TERM <= eps`"),
    (paradigm("environment D: §distribution"), "`task`"),
    (paradigm("§step s { }"), "belongs in `protocol"),
    (paradigm("protocol { §draw x, y from D }"), "belongs in a step"),
    (paradigm("protocol { step s[§1..M] { } }"), "`step NAME[i in 1..M]"),
    (paradigm("protocol { step s[i in 1..§.M] { } }"), RANGE),
    (step("draw x, y from D; show z = §h(x)"), "predict(h, x)"),
    (step("draw §(x, y) from D"), "`draw x, y from D`"),
    (step("draw x, y §~ D"), "`draw x, y from D`"),
    (step("draw x from §D"), "`draw x, y from D`"),
    (step("draw x, y from D; show §(x, y)"), "without brackets"),
    (step("§cost 1"), "`charge 1`"),
    (step("charge §0.5"), "whole number"),
    (step("coin c with probability §1/2"), "`coin c with 1/2`"),
    (step("§if i > 1 { charge 1 }"), "no branches"),
    (claim("§assume x > 0; prove x > 0"), "`given CONDITION`"),
    (claim("§y = x; prove y > 0"), "`let NAME"),
    (claim("§x > 0"), "start the line with"),
    (claim("prove x > 0; §prove x > 1"), "`have`"),
    (claim("prove§: x > 0"), "no `:`"),
    (claim("given x §in [0, 1]; prove x > 0"), "`0 <= x <= 1`"),
    (prove("x §=> 0"), "`>=`"),
    (prove("x §=< 0"), "`<=`"),
    (prove("x <§> 0"), "`!=`"),
    (prove("x > 0 -§> x > 1"), "`implies`"),
    (prove("x > 0 §iff x > 1"), "(C) == (D)"),
    (prove("forall §j: j > 0"), "all(C for"),
    (prove("x > 0 §for all x"), "all(C for"),
    (prove("if §x > 0 then x > 1"), "implies"),
    (prove("(x §if x > 0 else 0) >= 0"), "ite("),
    (prove("sum(j for j in range(n)§) > 0"), RANGE),
    (prove("sum(j for j §= 1..n) > 0"), RANGE),
    (prove("sum(j for j in 1 §to n) > 0"), RANGE),
    (prove("sum(j for j in §[1, n]) > 0"), RANGE),
    (prove("§log(x, 2) > 0"), "log2"),
    (prove("§pow(x, 2) > 0"), "x^2"),
    (prove("math.log§(x) > 0"), "without its module"),
    (prove("x <= §O(n)"), "<~"),
    (prove("n §choose 2 > 0"), "binomial"),
    (prove("x > 0,§5"), "0.5"),
    ("claim c(x: real) { prove (x + 1 > 0 §}", "`(` is never closed"),
    (prove("§[x + 1]*2 > 0"), "round brackets"),
    (prove("§True"), "lower case"),
    (prove("§x + 1"), "a condition"),
    (about("prove §E[X] <= 1"), "expect(X)"),
    (about("prove §P(X > 1) <= 1"), "probability(C)"),
    (about("prove §Var(X) >= 0"), "variance(X)"),
    (about("prove §cov(X, X) >= 0"), "expect(X*Y)"),
    (about("prove §mean(X) >= 0"), "expect(X)"),
    (about("prove expect(§X > 0) >= 0"), "probability(C)"),
    (about("prove expect(§indicator(X > 0)) >= 0"), "ite(C, 1, 0)"),
    (about("prove probability(§X) >= 0"), "an event"),
    (about("prove probability(X > 1 §| X > 0) >= 0"), "no conditioning"),
    (about("given X §~ Bernoulli(1/2); prove true"), "no named distributions"),
    (about("given X, Y §are independent; prove true"), "independent(X, Y)"),
    ("claim c(X: random §variable) { prove true }", "`random` alone"),
    (about("prove ||§u|| >= 0"), "norm(u)"),
    (about("prove §‖u‖ >= 0"), "norm(u)"),
    (about("prove §<u, u> >= 0"), "dot(u, v)"),
    (about("prove §inner(u, u) >= 0"), "dot(u, v)"),
    (about("prove §norm(u, 1) >= 0"), "Euclidean"),
    ("claim c(u: vector§[3]) { prove true }", "any dimension"),
    ("claim c(n: nat, a: real§[n]) { prove true }", "`a[1..n]: real`"),
    ("claim c(n: nat, a[i §in 1..n]: real) { prove true }", "`a[1..n]: real`"),
    ("claim c(A: §matrix) { prove true }", "its entries"),
    (about("prove sum(§a(i) for i in 1..n) >= 0"), "a[i]"),
    (about("prove sum(§a_i for i in 1..n) >= 0"), "a[i]"),
    (about("given a[§i] >= 0; prove true"), "all(C for"),
    (about("given §a >= 0; prove true"), "all(C for"),
    (about("given a[i] >= 0 §for i in 1..n; prove true"), "all(C for"),
    (about("prove §max(a) >= 0"), "max(a[i] for"),
    (about("prove sum(a[i]*a[j] for i in 1..n §for j in 1..n) >= 0"), "sum(sum("),
    (about("prove sum(a[i] for i in 1..n §if a[i] > 0) >= 0"), "no filter"),
    (prove("sum(1/2^j for j in 1..§infinity) <= 1"), "`inf`"),
    (prove("§lim(1/n) == 0"), "no limits"),
    (prove("§diff(x^2, x) <= 2"), "derivative"),
    (prove("§sign(x) <= 2"), "ite("),
    (prove("x > 0 §where x > 1"), "`given CONDITION`"),
    (prove("n >= 0 §by induction"), "`have`"),
    (claim("have first§: x > 0; prove x > 0"), "no name"),
    (claim("let f§(t) = t^2; prove true"), "`function f"),
    (claim("§show x > 0"), "`prove CONDITION`"),
    (reduction("compile { } confidence §1 - delta"), "`confidence delta = TERM`"),
    (reduction("§probability delta"), "`confidence delta = TERM`"),
    (reduction("likely fine: true fails §<= 1/2"), "fails P by HINT"),
    (reduction("likely fine: true fails 1/2 by §chebyshev"), "`markov`"),
    (reduction("likely fine: risk(§c, D) <= 1 fails 0"), "`against c`"),
    (reduction("§repeat 3"), "`runs r in 1..k`"),
    (reduction("overhead (§k, 0)"), "`nat`"),
    (reduction("compile { take §5 sample }"), "`take s"),
    (reduction("compile { §return h }"), "`output"),
    (reduction("compile { sample[i] from next sample§[i] }"), "`next STEP`"),
    (paradigm("objective risk(h, D) <= eps §with probability 1 - delta"), "without saying so"),
    (paradigm("objective probability(risk(h, D) > §eps) <= delta"), "without saying so"),
    (paradigm("objective §risk(h, D) <= best(D) + eps"), "- best(D) <= eps"),
    (step("§adversary x: input"), "`pick x: input`"),
    (step("choose y §from labels"), "`choose y: label`"),
    (step("coin c §~ Bernoulli(1/2)"), "`coin c with 1/2`"),
    (step("draw x, y from D; show z = 1 - §y"), "flip(y)"),
]


@pytest.mark.parametrize(("marked", "wanted"), SLIPS)
def test_the_hint_says_what_to_write(marked, wanted):
    with pytest.raises(InputError) as caught:
        resolve(parse_theory(PRELUDE + marked.replace("§", ""), "mine.por"))
    assert wanted in caught.value.hint
    assert caught.value.span.line == PRELUDE.count("\n") + 1
    assert caught.value.span.column == marked.index("§") + 1
