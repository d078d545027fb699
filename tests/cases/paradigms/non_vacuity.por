# Reductions that pass every obligation, in pairs: one says something, and its twin says nothing.
import base

paradigm Open extends Sup { regime eps > 0 }

# The image is trivial only far from any root of a comparison.
# expect: proved
reduction entropy_slack: Open <= Sup { threshold eps = eps + eps * log(1/eps) }
# expect: vacuous
reduction log_slack: Open <= Sup { threshold eps = eps + log(1/eps) / 1000 }
# expect: proved
reduction root_slack: Open <= Sup { threshold eps = eps + sqrt(eps) / 2 }
# expect: vacuous
reduction inverse_root_slack: Open <= Sup { threshold eps = eps + 1 / (10^6 * sqrt(eps)) }
# expect: proved
reduction low_peak: Open <= Sup { threshold eps = max(eps, 999/1000 - (eps - 1/7)^2) }
# expect: vacuous
reduction high_peak: Open <= Sup { threshold eps = max(eps, 1 - (eps - 1/7)^2) }
# It is trivial only at sqrt(1/7).
# expect: vacuous
reduction irrational_peak: Open <= Sup { threshold eps = max(eps, 1 - (eps^2 - 1/7)^2) }

# Only some parameters will do, or none.
# expect: proved
reduction root_by_n(n: nat): Open <= Sup { given n >= 1; threshold eps = eps + 20 * sqrt(eps) / n }
# expect: undecided
reduction inverse_by_n(n: nat): Open <= Sup { given n >= 1; threshold eps = eps + 1 / (n * eps) }
# expect: proved
reduction amplified(c: real): Open <= Sup { given c > 0; threshold eps = eps * exp(c) }
# expect: vacuous
reduction amplified_too_far(c: real): Open <= Sup { given c > 1; threshold eps = eps * exp(c) }
# expect: proved
reduction root_of_two(c: real): Open <= Sup { given c > 0, c^2 == 2; threshold eps = c * eps }
# expect: vacuous
reduction root_of_five(c: real): Open <= Sup { given c > 0, c^2 == 5; threshold eps = c * eps }
# expect: proved
reduction logistic(a: real, p: real): Open <= Sup { given a >= 3, p == 1/(1 + exp(a)); threshold eps = eps + p }
# expect: vacuous
reduction logistic_too_large(a: real, p: real): Open <= Sup {
  given a <= -3, p == 1/(1 + exp(a))
  threshold eps = eps + p
}

# The class has more members than are usually written out.
paradigm Rungs(n: nat, steps: nat) extends Blind(n) {
  given steps >= 1
  require all(best(D[j + 1]) >= best(D[j]) + 1/steps for j in 1..n - 1)
}
# expect: proved
reduction rungs_that_fit: Rungs(70, 69) <= Blind(70)
# expect: vacuous
reduction one_rung_too_many: Rungs(71, 69) <= Blind(71)
# expect: undecided
reduction always_too_many_rungs(s: nat): Rungs(s + 2, s) <= Blind(s + 2)

paradigm Easy(n: nat) extends Cont(n) { require all(best(D[j]) <= 1/4 for j in 1..n) }
# expect: proved
reduction very_many_tasks(n: nat): Easy(n) <= Cont(n) { given n >= 10^6 }

paradigm Crowd(n: nat, share: real) extends Blind(n) {
  require all(best(D[j]) <= 1/4 for j in 1..n), sum(best(D[j]) for j in 1..n) >= share * n
}
# expect: proved
reduction crowd_that_fits: Crowd(10^6, 1/4) <= Blind(10^6)
# expect: vacuous
reduction crowd_too_noisy: Crowd(10^6, 1/3) <= Blind(10^6)

# At budget 0 the mean is empty, so no threshold is met, unless the objective avoids that mean.
paradigm Rate extends Sup { objective mean(risk(h, D) for i in 1..M) <= eps; regime eps > 0 }
paradigm GuardedRate extends Rate { objective ite(M >= 1, mean(risk(h, D) for i in 1..M), 0) <= eps }
# expect: proved
reduction empty_mean: Rate <= Rate
# expect: vacuous
reduction no_empty_mean: GuardedRate <= GuardedRate

# The objective cannot reach 1.
paradigm Hard extends Agnostic { require best(D) >= 1/3; regime eps > 0 }
# expect: proved
reduction just_below_the_top: Hard <= Agnostic { threshold eps = eps + 1/6 }
# expect: vacuous
reduction at_the_top: Hard <= Agnostic { threshold eps = max(eps, 2/3 - (eps - 1/7)^2) }

paradigm Inexact extends Agnostic { require best(D) > 0; regime eps > 0 }
# expect: proved
reduction top_is_only_approached: Inexact <= Agnostic { threshold eps = 2 * eps }
# expect: vacuous
reduction top_is_passed: Inexact <= Agnostic { threshold eps = max(eps, 1 - (eps - 1/7)^2) }

paradigm Faint extends Agnostic { require best(D) >= exp(-3), log(best(D)) <= -1 }
# expect: proved
reduction faint_noise: Faint <= Agnostic
paradigm Contrary extends Agnostic { require best(D) >= exp(-1), log(best(D)) <= -3 }
# expect: vacuous
reduction contrary_noise: Contrary <= Agnostic

# The objective is not linear, or has no largest value.
paradigm LogLoss extends Sup { objective log(1 + risk(h, D)) <= eps; regime eps > 0 }
# expect: proved
reduction log_loss: LogLoss <= Sup { threshold eps = eps + 1/6 }
# expect: vacuous
reduction log_loss_for_free: LogLoss <= Sup { threshold eps = eps + 1/5 }

function cost_of(g: hypothesis, D: task): real
paradigm Costly extends Sup { objective cost_of(h, D) <= eps; regime eps > 0 }
# expect: proved
reduction no_largest_cost: Costly <= Costly { threshold eps = eps + 1/eps }

function capped_cost(g: hypothesis, D: task): real
assume cap(g: hypothesis, D: task): capped_cost(g, D) <= 10^9
paradigm Capped extends Sup { objective capped_cost(h, D) <= eps; regime eps > 0 }
paradigm Modest extends Capped { regime 0 < eps < 1 }
# expect: proved
reduction below_the_cap: Capped <= Modest { threshold eps = 10^9 * eps }
# expect: vacuous
reduction past_the_cap: Capped <= Modest { threshold eps = eps + 1/eps }

function curved_cost(g: hypothesis, D: task): real
assume curve(g: hypothesis, D: task): curved_cost(g, D) <= exp(risk(g, D))
paradigm Curved extends Sup { objective curved_cost(h, D) <= eps; regime eps > 0 }
paradigm Slight extends Curved { regime 0 < eps < 1 }
# expect: proved
reduction below_the_curve: Curved <= Slight { threshold eps = 2 * eps }
# expect: undecided
reduction past_the_curve: Curved <= Slight { threshold eps = max(eps, 3 - 100 * (eps - 1/7)^2) }

# The threshold map is a declared function.
function slack(x: real): real
assume some_slack(x: real): slack(x) >= x
# expect: proved
reduction unknown_slack: Open <= Sup { threshold eps = slack(eps) }

function tripled(x: real): real
assume triple(x: real): tripled(x) == 3 * x
# expect: vacuous
reduction too_much_slack: Open <= Sup { threshold eps = tripled(eps) }

function convex(x: real): real
assume grows(x: real): convex(x) >= exp(x) - 1 and convex(x) >= x
# expect: proved
reduction convex_slack: Open <= Sup { threshold eps = convex(eps) }
# expect: vacuous
reduction shifted_convex_slack: Open <= Sup { threshold eps = convex(eps) + 1/2 }

function link(x: real): real
function margin(g: hypothesis, D: task): real
assume link_rises(x: real, y: real): x <= y implies link(x) <= link(y)
assume link_bounds(g: hypothesis, D: task): risk(g, D) <= link(margin(g, D))
paradigm Margin extends Sup { objective margin(h, D) <= eps }
# expect: proved
reduction through_a_link: Open <= Margin { threshold eps = max(link(eps), eps) }

function peaked(x: real): real
assume high_somewhere(x: real): peaked(x) >= max(x, 1 - abs(x - 1/7))
# expect: undecided
reduction peaked_slack: Open <= Sup { threshold eps = peaked(eps) }

function surrogate(g: hypothesis, D: task): real
assume calibration(g: hypothesis, D: task): (risk(g, D) - best(D))^2 <= 2 * surrogate(g, D)
paradigm Surrogate extends Sup { objective surrogate(h, D) <= eps; regime 0 < eps < 1/8 }
# expect: proved
reduction calibrated: Agnostic <= Surrogate { threshold eps = sqrt(2 * eps) }

# Only induction, or a function's order, tells whether the givens can be met.
function height(n: nat): real
assume ground: height(0) >= 0
assume climb(n: nat): height(n + 1) >= height(n) + 1
# expect: proved
reduction high_enough(n: nat): Sup <= Sup { given n >= 100, height(n) < 150 }
# expect: undecided
reduction too_low(n: nat): Sup <= Sup { given n >= 100, height(n) < 50 }

function level(n: nat): real
assume start: level(0) >= 1
assume rises(m: nat, n: nat): m <= n implies level(m) <= level(n)
# expect: proved
reduction quarter_level(n: nat): Open <= Sup { given n >= 100; threshold eps = eps + level(n) / 4 }
# expect: vacuous
reduction whole_level(n: nat): Open <= Sup { given n >= 100; threshold eps = eps + level(n) }

# The sizes must be large, as in a sample bound.
# expect: proved
reduction enough_samples(n: nat, d: nat, delta: real): Open <= Sup {
  given d >= 10, 0 < delta < 1/100, n >= 100 * (d + log(1/delta))
  threshold eps = eps + sqrt((d + log(1/delta)) / n)
}

paradigm Guessed(k: nat, p: real) extends Sup {
  given k >= 1, 0 <= p <= 1
  protocol { step test[t in 1..k] { draw x, y from D; coin counts with p; show x; choose guess: label } }
  objective mean(ite(test[t].guess == test[t].y, 0, 1) for t in 1..k) <= eps
}
paradigm Counted(k: nat, p: real) extends Guessed(k, p) {
  objective mean(ite(test[t].counts, 1, 0) for t in 1..k) <= eps
}
# expect: proved
reduction many_guesses(k: nat): Guessed(k, 0) <= Guessed(k, 0) { given k >= 1000 }
# expect: vacuous
reduction nothing_counts(k: nat): Counted(k, 0) <= Counted(k, 0) { given k >= 1000 }

# The thresholds are indexed, and the map adds them up.
paradigm Each(n: nat) extends Blind(n) {
  objective for j in 1..n: risk(h, D[j]) <= eps[j]
  regime all(0 < eps[j] < 1/2 for j in 1..n)
}
paradigm Average(n: nat) extends Blind(n) {
  objective mean(risk(h, D[j]) for j in 1..n) <= eps
  regime eps > 0
}
# expect: proved
reduction mean_threshold(n: nat): Average(n) <= Each(n) { threshold eps = mean(eps[j] for j in 1..n) }
# expect: vacuous
reduction thrice_the_mean(n: nat): Average(n) <= Each(n) { threshold eps = 3 * mean(eps[j] for j in 1..n) }
