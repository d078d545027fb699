# More protocols, worlds and traps for `minimax` and `obstruction`.
# The labels are model-labelled. A value follows from the reason above it or from a case of worlds.por, or
# else agrees with the plain sequence-form program of tests/games/plain.py.

import worlds

# One hidden coin flips all the labels or none.
paradigm OneLie(eta: real) extends Noisy(eta) {
  protocol {
    step setup { coin lie with eta }
    step sample[i in 1..M] { draw x, truth from D; show x, y = ite(setup.lie, flip(truth), truth); charge 1 }
  }
}

paradigm Confessed(eta: real) extends OneLie(eta) {
  protocol {
    step setup { coin lie with eta }
    step sample[i in 1..M] { draw x, truth from D; show x, y = ite(setup.lie, flip(truth), truth); charge 1 }
    step confession { show lie = setup.lie }
  }
}

paradigm Erased(p: real) extends Sup {
  given 0 <= p <= 1
  protocol {
    step sample[i in 1..M] {
      draw x, y from D; draw u, v from D; coin lost with p
      show x, lost, same = (not lost and y == v), z = ite(lost, v, y)
      charge 1
    }
  }
}

paradigm AtMost(n: nat) extends Agnostic {
  protocol { step sample[i in 1..min(M, n)] { draw x, y from D; show x, y; charge 1 } }
}

# Labels appear only after many examples, so the first budgets look hopeless.
paradigm SlowStart(n: nat) extends Sup {
  protocol {
    step early[i in 1..min(M, n)] { draw x, y from D; show x; charge 1 }
    step late[i in n+1..M] { draw x, y from D; show x, y; charge 1 }
  }
}

paradigm Warming extends Sup {
  given binary
  protocol {
    step sample[i in 1..M] {
      draw x, y from D; coin wrong with ite(i <= 4, 1/2, 0)
      show z = ite(wrong, flip(y), y)
      charge 1
    }
  }
}

# The learner sees only whether each label equals the one before.
paradigm Differences extends Sup {
  protocol {
    step sample[i in 1..M] { draw x, y from D; charge 1 }
    step change[i in 2..M] { show same = sample[i].y == sample[i-1].y }
  }
}

paradigm Shots(k: nat) {
  environment P: prior
  protocol {
    for e in 1..M {
      step episode { draw D from P; charge 1 }
      step example { draw x, y from episode[e].D; show x, y }
    }
    step own { draw D from P }
    step support[i in 1..k] { draw x, y from own.D; show x, y }
  }
  objective risk(h, own.D) <= eps
  regime 0 < eps < 1/2
}

paradigm OwnTask extends Shots(0) {
  protocol { step own { draw D from P }; step sample[i in 1..M] { draw x, y from own.D; show x, y; charge 1 } }
}

paradigm NextLabel extends Sup {
  protocol {
    step sample[i in 1..M] { draw x, y from D; show x, y; charge 1 }
    step test { draw x, y from D; show x; choose guess: label }
  }
  objective ite(test.guess == test.y, 0, 1) <= eps
}

paradigm Blindfold extends Online {
  protocol { step round[t in 1..M] { draw x, y from D; show x; choose guess: label; charge 1 } }
}

paradigm FewMistakes extends Online {
  objective sum(ite(round[t].guess == round[t].y, 0, 1) for t in 1..M) <= mistakes
  objective risk(h, D) <= eps
  regime 0 <= mistakes <= 1, 0 < eps < 1/2
}

paradigm EachOwn(n: nat) extends OnDemand(n) {
  objective for j in 1..n: risk(h, D[j]) <= eps[j]
  regime all(0 < eps[j] < 1/2 for j in 1..n)
}

paradigm ByInput(m: nat) extends Sup {
  objective for i in 1..m: risk(h, D, i) <= eps[i]
  regime all(0 <= eps[i] <= 1 for i in 1..m), sum(eps[i] for i in 1..m) <= 1
}

paradigm StrictlyByInput(m: nat) extends ByInput(m) {
  regime all(0 <= eps[i] <= 1 for i in 1..m), sum(eps[i] for i in 1..m) < 1
}

paradigm Arms(n: nat) {
  given n >= 1
  environment D[1..n]: task
  protocol {
    step pull[t in 1..M] { choose j in 1..n; draw x, y from D[j]; show y; charge 1 }
    step name { choose j in 1..n }
  }
  objective risk(h, D[name.j]) <= eps
  regime 0 < eps < 1/2
}

paradigm Twins extends IdentifiedFirst(2) { require D[1] == D[2] }

paradigm Clean extends Agnostic { require best(D) == 0 }

paradigm Impossible extends Sup { require best(D) > 1/2 }

paradigm SecretNumber(n: nat) {
  given n >= 1
  environment secret: nat
  require 1 <= secret <= n
  protocol {
    step ask[t in 1..M] { choose k in 1..n; show above = secret > k; charge 1 }
    step say { choose k in 1..n }
  }
  objective abs(say.k - secret) <= eps
  regime eps == 0
}

paradigm Concept extends Sup {
  environment D: task, concept: hypothesis
  require risk(concept, D) == 0
  objective ite(h == concept, 0, 1) <= eps
}

paradigm AnyRate extends Sup {
  given binary
  environment D: task, rate: real
  require 0 <= rate <= 1/4
  protocol {
    step sample[i in 1..M] { draw x, y from D; coin c with rate; show x, z = ite(c, flip(y), y); charge 1 }
  }
}

# A bool is held, and then a number that is 0 or 1.
paradigm KnownNoise extends Sup {
  given binary
  protocol {
    step first { coin c with 1/3 }
    step second { show c = first.c; coin k in 0..1 }
    step third { draw x, y from D; coin c with second.k / 2; show z = ite(c, flip(y), y), k = second.k }
  }
}

paradigm BelowIrrational(n: nat) extends Sup { given n >= 1; regime 0 < eps < sqrt(2) / n }

paradigm Guessing extends Agnostic {
  protocol { step ask[i in 1..M] { choose g: hypothesis; coin wrong with risk(g, D); show wrong; charge 1 } }
}

# expect: refuted
paradigm Spendthrift extends Sup {
  protocol { step sample[i in 1..2*M] { draw x, y from D; show x, y; charge 1 } }
}

# expect: refuted
paradigm DearerLater extends Sup {
  protocol { step sample[i in 1..M] { draw x, y from D; show x, y; charge ite(i <= 9, 1, 2) } }
}

paradigm Forgetful extends Sup { learners memory <= 1 }

paradigm NoThreshold extends Sup { regime eps < 0, eps > 1 }

world Ring {
  inputs 4; labels 2
  hypotheses [1, 1, 0, 0], [0, 1, 1, 0], [0, 0, 1, 1], [1, 0, 0, 1]
  tasks realizable uniform
}

# It has the symmetries of Bits(2) in its hypotheses, but not quite in its tasks.
world AlmostEven {
  inputs 2; labels 2
  hypotheses all
  tasks [[1/2, 0], [1/2, 0]], [[1/2, 0], [0, 1/2]], [[0, 1/2], [1/2, 0]], [[0, 501/1000], [0, 499/1000]]
}

world Die {
  inputs 1; labels 3
  hypotheses all
  tasks [[1/2, 1/4, 1/4]], [[1/6, 2/3, 1/6]], [[1/5, 1/5, 3/5]]
}

world TwoPriors {
  inputs 2; labels 2
  hypotheses all
  tasks realizable uniform
  priors [1/2, 0, 0, 1/2], [0, 1/2, 1/2, 0]
}

# ---- Symmetry ----

# All(m) succeeds with sum_j C(m, j) (-1/2)^j (1 - j/m)^M.
# expect: proved 26
minimax all_of_8: All(8) in Bits(8) at eps = 0, delta = 1/8

# Only two of the five inputs are judged, so most symmetries of the world are not the game's.
# 1 - (4/5)^M + (3/5)^M / 4.
# expect: proved 271/500
minimax two_of_5: All(2) in Bits(5) at eps = 0, M = 3

# 1 - (2/3) 2^-M.
# expect: proved 11/12
minimax one_trit: One in Trits(2) at eps = 0, M = 3

# expect: proved 3/4
minimax ring: Sup in Ring at eps = 1/4, M = 2

# expect: proved 752502/1003003
minimax almost_even: All(2) in AlmostEven at eps = 0, M = 2

# expect: proved 1791/2506
minimax loaded_die: Agnostic in Die at eps = 1/10, M = 4

# expect: proved 1/2
minimax ring_active: Active(2) in Ring at eps = 1/4, M = 1

# ---- Exact at any confidence ----

# 1 / (1 + 4^-M) first reaches 1 - 10^-30 at M = 50.
# expect: proved 50
minimax beyond_floats: Agnostic in OneSidedCoin at eps = 1/10, delta = 10^-30

# expect: proved 2
minimax mixed_on_boundary: Agnostic in OneSidedCoin at eps = 1/10, delta = 1/17

# expect: proved 3
minimax mixed_past_boundary: Agnostic in OneSidedCoin at eps = 1/10, delta = 1/17 - 10^-20

# expect: proved 1
minimax certain: Sup in Bits(1) at eps = 0, delta = 0

# ---- Hidden values ----

# expect: proved 3/4
minimax one_lie: OneLie(1/4) in Bits(1) at eps = 1/4, M = 3

# expect: proved 3
minimax confessed: Confessed(1/4) in Bits(2) at eps = 1/4, delta = 1/8

# expect: proved 4/5
minimax erased: Erased(1/3) in Bits(2) at eps = 1/4, M = 2

# expect: proved 119/197
minimax next_label: NextLabel in UnevenCoin at eps = 0, M = 3

# 1 - (2/3)^M / 2.
# expect: proved 4
minimax next_bit: NextLabel in Bits(3) at eps = 0, delta = 1/8

# One example from each episode says nothing of the prior, and one of the own task leaves a bit open.
# expect: proved 1/2
minimax one_shot: Shots(1) in TwoPriors at eps = 1/4, M = 2

# expect: proved 3
minimax own_task: OwnTask in Bits(2) at eps = 1/4, delta = 1/8

# expect: proved 16/23
minimax differences: Differences in OneSidedCoin at eps = 1/4, M = 3

# Half the time the label is clean, and otherwise it says nothing.
# expect: proved 3/4
minimax known_noise: KnownNoise in Bits(1) at eps = 1/4, M = 0

# ---- Choices, classes and thresholds ----

# Whichever hypothesis is tried, the answer is one toss of the coin, as in `uneven_one_toss`.
# expect: proved 9/13
minimax guessing: Guessing in UnevenCoin at eps = 1/10, M = 1

# Binary search.
# expect: proved 3
minimax secret_number: SecretNumber(8) in Bits(1) at eps = 0, delta = 1/4

# Two questions tell four of five numbers apart.
# expect: proved 4/5
minimax secret_of_five: SecretNumber(5) in Bits(1) at eps = 0, M = 2

# expect: proved 288/371
minimax arms: Arms(2) in UnevenCoin at eps = 1/3, M = 3

# expect: proved 79/108
minimax few_mistakes: FewMistakes in Line3 at mistakes = 1, eps = 1/4, M = 3

# expect: proved 11/12
minimax by_members: EachOwn(2) in Avoid at eps[1] = 1/4, eps[2] = 2/3, M = 2

# Only the first input is judged.
# expect: proved 2
minimax by_formula: ByInput(2) in Bits(2) at eps[i] = i - 1, delta = 1/8

# expect: proved 3
minimax whole_threshold: ByInput(2) in Bits(2) at eps = 1/2, delta = 1/8

# expect: proved 3
minimax twins: Twins in Bits(2) at eps = 1/4, delta = 1/8

# expect: proved 1
minimax clean_only: Clean in CleanAndNoisy at eps = 1/10, delta = 1/100

# expect: proved 3
minimax concept: Concept in Bits(2) at eps = 0, delta = 1/8

# ---- No budget succeeds, or a late one does ----

# Flipping both the task and the coin leaves the transcript alone: the value is at most 3/4.
# expect: proved inf
minimax lie_for_ever: OneLie(1/4) in Bits(1) at eps = 1/4, delta = 1/5

# expect: proved 1
minimax lie_tolerated: OneLie(1/4) in Bits(1) at eps = 1/4, delta = 1/4

# Three tosses give 27/32, and there are never more.
# expect: proved inf
minimax three_at_most: AtMost(3) in Coin at eps = 1/10, delta = 1/8

# expect: proved 5
minimax five_at_most: AtMost(5) in Coin at eps = 1/10, delta = 1/8

# expect: proved 13
minimax slow_start: SlowStart(12) in Bits(1) at eps = 1/4, delta = 1/8

# expect: proved 5
minimax warming: Warming in Bits(1) at eps = 1/4, delta = 1/8

# expect: proved inf
minimax priors_alike: Shots(1) in TwoPriors at eps = 1/4, delta = 1/4

# Even a learner that knows the coin guesses the next toss with only 3/4.
# expect: proved inf
minimax next_toss: NextLabel in Coin at eps = 0, delta = 1/5

# Every round is lost with at least 1/4.
# expect: proved inf
minimax below_the_noise: Online in Coin at eps = 1/8, delta = 1/8

# The mistakes in the two environments add up to M.
# expect: proved inf
minimax no_feedback: Blindfold in Bits(1) at eps = 1/3, delta = 1/8

# expect: proved 1
minimax no_feedback_needed: Blindfold in Bits(1) at eps = 1/3, delta = 1/2

# expect: proved inf
minimax pool_below_best: Active(2) in NoisyLine2 at eps = 1/5, delta = 1/2

# ---- Expectations, and questions that have no value ----

# expect: proved 15/16
minimax as_expected: One in Bits(2) at eps = 0, M = 3 expect 0.9375

# expect: refuted
minimax not_as_expected: One in Bits(2) at eps = 0, delta = 1/8 expect 3

# expect: refuted
minimax not_infinite: One in Bits(2) at eps = 0, delta = 1/8 expect inf

# expect: refuted
minimax not_finite: Unlabelled in Bits(1) at eps = 1/4, delta = 1/4 expect 1000

# expect: vacuous
minimax empty_class: Impossible in Coin at eps = 1/4, delta = 1/8

# expect: vacuous
minimax noise_too_high: Noisy(3/4) in Bits(1) at eps = 1/4, delta = 1/8

# expect: vacuous
minimax not_binary: Noisy(1/4) in Trits(1) at eps = 1/4, delta = 1/8

# expect: undecided
minimax overspent: Spendthrift in Bits(1) at eps = 1/4, delta = 1/8

# expect: undecided
minimax overspent_later: DearerLater in Bits(1) at eps = 1/4, delta = 1/8

# expect: undecided
minimax scheduled: Trans(1) in Bits(1) at eps = 1/4, delta = 1/8

# expect: undecided
minimax restricted: Forgetful in Bits(1) at eps = 1/4, delta = 1/8

# expect: undecided
minimax infinite_class: AnyRate in Bits(1) at eps = 1/4, M = 1

# expect: undecided
minimax huge: All(40) in Bits(40) at eps = 0, delta = 1/8

# ---- Obstructions ----

# expect: proved
obstruction labels_are_needed: Unlabelled <= Sup in Bits(2) at delta = 1/8 overhead (1000, 1000)

# expect: undecided
obstruction labels_can_be_ignored: Sup <= Unlabelled in Bits(2) at delta = 1/8 overhead (1, 0)

# The solver's regime lets it give up one input, and 3 > 2.
# expect: proved
obstruction give_one_up: All(2) <= ByInput(2) in Bits(2) at delta = 1/8 overhead (1, 0)

# Here it does not.
# expect: undecided
obstruction give_none_up: All(2) <= StrictlyByInput(2) in Bits(2) at delta = 1/8 overhead (1, 0)

# The reduced paradigm may give up the second input: 2 = 2.
# expect: undecided
obstruction reduced_gives_one_up: ByInput(2) <= One in Bits(2) at delta = 1/8 overhead (1, 0)

# expect: proved
obstruction reduced_gives_none_up: StrictlyByInput(2) <= One in Bits(2) at delta = 1/8 overhead (1, 0)

# sqrt(2) / 3 < 1/2, so both bits are needed: 3 > 2.
# expect: proved
obstruction irrational_regime: BelowIrrational(3) <= One in Bits(2) at delta = 1/8 overhead (1, 0)

# sqrt(2) / 2 > 1/2, so one bit may be wrong.
# expect: undecided
obstruction wider_irrational_regime: BelowIrrational(2) <= One in Bits(2) at delta = 1/8 overhead (1, 0)

# 13 > 6 * 1 + 6.
# expect: proved
obstruction slow_start_costs: SlowStart(12) <= Sup in Bits(1) at delta = 1/8 overhead (6, 6)

# expect: undecided
obstruction slow_start_paid: SlowStart(12) <= Sup in Bits(1) at delta = 1/8 overhead (1, 12)

# expect: vacuous
obstruction no_threshold: NoThreshold <= Sup in Bits(1) at delta = 1/8 overhead (1, 0)

# expect: undecided
obstruction no_overhead: All(2) <= One in Bits(2) at delta = 1/8 overhead (0, 0)

# expect: undecided
obstruction ill_formed_solver: Sup <= Spendthrift in Bits(2) at delta = 1/8 overhead (1, 0)

# The second member takes the mean of an empty range at M = 1, though the first already decides `any`.
paradigm LateEmptyMean {
  protocol { step toss[i in 1..M] { coin c with 1/2 } }
  objective ite(any(mean(ite(toss[i].c, 1, 0) for i in 1..M - j) <= 1/3 for j in 0..1), 0, 1) <= eps
}

# expect: proved 0
minimax every_member_counts: LateEmptyMean in Bits(1) at eps = 0, M = 1

# At most one head in three, which holds too if the first two tosses have none.
# expect: proved 1/2
minimax some_member_holds: LateEmptyMean in Bits(1) at eps = 0, M = 3

paradigm Trivial { objective 0 <= eps; regime eps == 0 }
paradigm OddlyNamed { objective for j in 0..0: 1 <= irrational[j]; regime irrational[0] >= sqrt(1/2) }

# The threshold may be 1. It is not the constant that it is compared with, whatever its name.
# expect: undecided
obstruction names_are_kept_apart: OddlyNamed <= Trivial in Bits(1) at delta = 1/8 overhead (1, 0)
