# Conditions that numbers can meet, though no world or function can, each beside a twin that is met.
import base

# ---- Some hypothesis has the best risk ----

function gap(D: task, E: task): real
assume either_way(D: task, E: task): gap(D, E) == gap(E, D)
assume carries_over(g: hypothesis, D: task, E: task): risk(g, D) <= risk(g, E) + gap(D, E)
paradigm Harder(rise: real) extends Sup {
  environment D: task, T: task
  require gap(D, T) <= 1/10, best(T) >= best(D) + rise
}
# expect: proved
reduction as_hard_as_the_gap: Harder(1/10) <= Sup
# expect: vacuous
reduction harder_than_the_gap: Harder(1/5) <= Sup

function noise(D: task): real
assume noise_floor(g: hypothesis, D: task): risk(g, D) >= noise(D)
paradigm Floored(low: real) extends Sup { require noise(D) == 1/4, best(D) <= low }
# expect: proved
reduction at_the_floor: Floored(1/4) <= Sup
# expect: vacuous
reduction under_the_floor: Floored(1/5) <= Sup

function margin: real
assume nobody_is_best(g: hypothesis, D: task): margin > 0 implies risk(g, D) >= best(D) + margin
# expect: proved
reduction no_margin: Sup <= Sup { given margin >= 0 }
# expect: vacuous
reduction some_margin: Sup <= Sup { given margin > 0 }

# ---- A risk of 0 or 1 fixes the risk at each input ----

paradigm Expert(overall: real, local: real) extends Sup {
  environment D: task, g: hypothesis
  require risk(g, D) == overall, risk(g, D, 1) == local
}
# expect: proved
reduction errs_on_a_rare_input: Expert(1/100, 1) <= Sup
# expect: vacuous
reduction perfect_but_errs: Expert(0, 1/2) <= Sup
# expect: proved
reduction hopeless_where_there_is_mass: Expert(1, 0) <= Sup
# expect: vacuous
reduction hopeless_but_half_right: Expert(1, 1/2) <= Sup

paradigm Pair(local: real) extends Sup {
  environment D: task, f: hypothesis, g: hypothesis
  require risk(f, D) == 1, risk(f, D, 1) == 0, risk(g, D, 1) == local
}
# expect: proved
reduction no_mass_for_either: Pair(0) <= Sup
# expect: vacuous
reduction mass_for_one_only: Pair(1/2) <= Sup

paradigm Ahead(overall: real) extends Sup {
  environment D: task, g: hypothesis
  require risk(g, D) <= overall
  objective risk(g, D, 1) - risk(h, D, 1) <= eps
}
# expect: proved
reduction rival_may_err: Ahead(1/2) <= Ahead(1)
# expect: vacuous
reduction rival_never_errs: Ahead(0) <= Ahead(1)

# ---- No naturals fall for ever ----

function growing(n: nat): nat
assume grows(n: nat): growing(n + 1) > growing(n)
# expect: proved
reduction pay_the_rise(n: nat): Sup <= Sup { overhead (growing(n + 1) - growing(n), 0) }

function falling(n: nat): nat
assume falls(n: nat): falling(n + 1) < falling(n)
# expect: undecided
reduction pay_the_fall(n: nat): Sup <= Sup { overhead (falling(n) - falling(n + 1), 0) }

function rank(n: nat): nat
assume first_rank: rank(0) == 3
assume ranks_rise(a: nat, b: nat): a < b implies rank(a) < rank(b)
# expect: proved
reduction pay_the_rank(n: nat): Sup <= Sup { overhead (rank(n + 1), 0) }

function stock(n: nat): nat
assume stock_falls(a: nat, b: nat): a < b implies stock(b) < stock(a)
# expect: undecided
reduction pay_the_stock(n: nat): Sup <= Sup { overhead (stock(n), 0) }

function price(n: nat): nat
assume price_covers_stock(n: nat): price(n) > stock(n)
# expect: undecided
reduction pay_the_price(n: nat): Sup <= Sup { overhead (price(n), 0) }

function tariff(n: nat): nat
assume two_tariffs: tariff(0) == 3 and tariff(1) == 7
assume tariffs_hold(a: nat, b: nat): a <= b implies tariff(a) <= tariff(b)
# expect: proved
reduction pay_the_tariff(n: nat): Sup <= Sup { overhead (tariff(n), 0) }

function depth(g: hypothesis): nat
function trimmed(g: hypothesis): hypothesis
assume trimming_ends(g: hypothesis): depth(g) > 0 implies depth(trimmed(g)) < depth(g)
assume trimming_is_safe(g: hypothesis, D: task): depth(g) >= 0 implies risk(trimmed(g), D) <= risk(g, D)
# expect: proved
reduction trim: Sup <= Sup { compile { output trimmed(h) } }

function size(g: hypothesis): nat
function shrunk(g: hypothesis): hypothesis
assume always_smaller(g: hypothesis): size(shrunk(g)) < size(g)
assume shrinking_is_safe(g: hypothesis, D: task): size(g) >= 0 implies risk(shrunk(g), D) <= risk(g, D)
# expect: undecided
reduction shrink: Sup <= Sup { compile { output shrunk(h) } }

# ---- An assumption holds of every member of a long range ----

function apart(D: task, E: task): real
assume no_short_cut(D: task, E: task, F: task): apart(D, F) <= apart(D, E) + apart(E, F)
paradigm Walk(n: nat, far: real) extends Blind(n) {
  require all(apart(D[j], D[j + 1]) <= 1 for j in 1..n - 1), apart(D[1], D[n]) >= far
}
# expect: proved
reduction straight_walk: Walk(5, 4) <= Blind(5)
# expect: undecided
reduction further_than_the_steps: Walk(20, 20) <= Blind(20)

function share(j: nat): real
assume small_shares(j: nat): share(j) <= 1/40
# expect: proved
reduction shares_suffice: Sup <= Sup { given sum(share(j) for j in 1..40) == 1 }
function portion(j: nat): real
assume portion_within_share(j: nat): portion(j) <= share(j)
# expect: undecided
reduction one_large_portion: Sup <= Sup { given sum(ite(portion(j) > 1/40, 1, 0) for j in 1..40) == 1 }
