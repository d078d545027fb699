# A proof needs a model of what it assumes, and a counterexample must be one. Most need more than a table.

function count(n: nat): real
assume count_range(n: nat): 0 <= count(n) <= n
# expect: proved
claim within_range(n: nat) { prove count(n + 1) <= n + 1 }
# expect: proved
claim guarded(n: nat) { prove ite(n >= 1, count(n - 1), 0) <= n }
# expect: proved
claim two_values { given count(3) == 2, count(5) == 1; prove count(4) <= 4 }
# expect: refuted
claim need_not_rise(n: nat) { prove count(n) <= count(n + 1) }
# expect: refuted
claim cast_inside_a_sum(n: nat) { prove ite(n >= 2, count(2 * (n - 2)) + count(n - 1), 9) <= 3 * n }
# expect: proved
claim analytic_given(n: nat, x: real) { given exp(x) > count(n) + 3; prove count(n) <= n }

function height(n: nat): real
assume climb(n: nat): height(n + 1) >= height(n) + 1
# expect: proved
claim two_steps(n: nat) { given height(0) >= 50; prove height(n + 2) >= height(n) + 2 }
# expect: refuted
claim not_three(n: nat) { prove height(n + 2) >= height(n) + 3 }
# expect: unknown
claim too_low { given height(0) >= 0, height(100) < 50; prove height(1) >= 1 }
# The conclusion needs no assumption, but no point meets the givens.
# expect: unknown
claim too_low_unused(x: real) { given height(0) >= 0, height(100) < 50; prove x^2 >= 0 }

function doubled(n: nat): nat
assume doubling(n: nat): doubled(0) == 1 and doubled(n + 1) == 2 * doubled(n)
# expect: proved
claim doubled_once { prove doubled(1) == 2 }

function triangle(n: nat): real
assume next_row(n: nat): triangle(n + 1) == triangle(n) + n + 1
# expect: proved
claim triangle_rises(n: nat) { prove triangle(n + 1) > triangle(n) }

function above(x: real): real
assume above_exp(x: real): above(x) >= exp(x)
# expect: proved
claim above_one { prove above(0) >= 1 }
# expect: refuted
claim not_above_two { prove above(0) >= 2 }

function entropy(x: real): real
assume under_log(x: real): entropy(x) <= log(x)
# expect: proved
claim at_one { prove entropy(1) <= 0 }
# expect: refuted
claim says_nothing_at_zero { prove entropy(0) <= 0 }

function smooth(x: real): real
function slope: real
assume lipschitz(x: real, y: real): abs(smooth(x) - smooth(y)) <= slope * abs(x - y)
# expect: proved
claim near_by { given smooth(0) == 0, smooth(1) == 1; prove slope >= 1 }

function apart(D: task, E: task): real
assume metric(D: task, E: task, F: task): apart(D, D) == 0 and apart(D, F) <= apart(D, E) + apart(F, E)
# expect: proved
claim symmetric(D: task, E: task) { given apart(D, E) == 1; prove apart(E, D) <= 1 }

schedule fair
assume fair_share(j: nat, n: nat, total: nat): fair(j, n, total) >= floor(total / n)
# expect: proved
claim half_each { prove fair(1, 2, 10) >= 5 }

# ---- An assumption says something only where its totals converge ----

function zeta(s: real): real
assume tail(s: real): zeta(s) >= abs(sum(1/j^s for j in 1..inf))
function area(s: real): real
assume some_area(s: real): area(s) >= abs(integral(x^s for x in 0..1))
function one: real
assume halves: one == sum((1/2)^j for j in 1..inf)
# expect: proved
claim convergent { prove one == 1 }
# expect: undecided refuted
claim improper { prove area(-2) >= 0 }

# ---- A row of a table at an undefined argument is no row ----

function level(x: real): real
assume high(x: real): level(x) >= 7
# expect: proved
claim reciprocal(x: real) { prove ite(x != 0, level(1/x), level(3)) >= 7 }

# ---- The built-in functions have models too ----

# expect: proved
claim flips(y: label) { given binary; prove flip(y) != y }
# expect: proved
claim at_an_input(g: hypothesis, D: task) { given risk(g, D, 1) == 1/2; prove risk(g, D) > 0 }
# expect: proved
claim point_masses(D: task, E: task) { given dirac(D) != dirac(E); prove D != E }
