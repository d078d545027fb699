# Objectives and charges that are weighted, geometric or rounded sums, and thresholds with exp and log.

import base

paradigm Loose extends Sup { regime eps > 0 }
paradigm Average(n: nat) extends Blind(n) { objective mean(risk(h, D[j]) for j in 1..n) <= eps }
paradigm Halves(n: nat) extends Blind(n) { objective sum(risk(h, D[j]) / 2^j for j in 1..n) <= eps }
paradigm Joint(n: nat) extends Blind(n) { objective product(risk(h, D[j]) for j in 1..n) <= eps }
paradigm Forwards(n: nat) extends Blind(n) { objective sum(risk(h, D[j]) for j in 1..n) <= eps }
paradigm Backwards(n: nat) extends Blind(n) { objective sum(risk(h, D[n + 1 - j]) for j in 1..n) <= eps }

paradigm Squares(n: nat) extends Blind(n) {
  objective mean(risk(h, D[j])^2 for j in 1..n) <= eps
  regime 0 < eps < 1/4
}

paradigm Signed(n: nat) extends Blind(n) {
  environment D[1..n]: task, w[1..n]: real
  require sum(w[j] for j in 1..n) == 1
  objective sum(w[j] * risk(h, D[j]) for j in 1..n) <= eps
}

paradigm Weighted(n: nat) extends Signed(n) { require all(w[j] >= 0 for j in 1..n) }

# expect: proved
reduction weighted_by_worst(n: nat): Weighted(n) <= Blind(n)

# expect: refuted threshold.transfer
reduction signed_by_worst(n: nat): Signed(n) <= Blind(n)

# expect: proved
reduction equal_weights(n: nat): Average(n) <= Weighted(n) { embed D[j] = D[j], w[j] = 1/n }

# The halves add up to less than 1.
# expect: refuted embedding
reduction halves_as_weights(n: nat): Sup <= Weighted(n) { embed D[j] = D, w[j] = 1/2^j }

# expect: proved
reduction halves_by_worst(n: nat): Halves(n) <= Blind(n)

# expect: proved
reduction joint_by_worst(n: nat): Joint(n) <= Blind(n)

# expect: proved
reduction in_reverse(n: nat): Backwards(n) <= Forwards(n)

# expect: proved
reduction average_by_squares(n: nat): Average(n) <= Squares(n) { threshold eps = sqrt(eps) }

# expect: proved
paradigm Halving extends Sup {
  protocol { step sample[k in 1..M, i in 1..floor(M / 2^k)] { draw x, y from D; show x, y; charge 1 } }
}

# z3 leaves its cost open, so this needs calculus after the search for a counterexample has failed.
paradigm Shrinking(n: nat) extends Sup {
  protocol { step fee[k in 1..n] { charge floor(M / (k * (k + 1))) } }
}

# expect: proved
reduction pay_less_and_less(n: nat): Shrinking(n) <= Shrinking(n)

# expect: proved
reduction exponential_threshold: Loose <= Sup { threshold eps = exp(eps) - 1 }

# expect: vacuous
reduction threshold_above_one: Loose <= Sup { threshold eps = exp(eps) }

# No interval tells this constant from 1.
# expect: vacuous
reduction threshold_exactly_one: Loose <= Sup { threshold eps = log(exp(1)) }

paradigm Tight(n: nat) extends Blind(n) { regime 0 < eps < 1/100 }
paradigm Harmonic(n: nat) extends Blind(n) { objective sum(risk(h, D[j]) / j for j in 1..n) <= eps }

# The weights first add up to more than 3 at n = 11.
# expect: refuted threshold.transfer
reduction harmonic_by_worst(n: nat): Harmonic(n) <= Tight(n) { threshold eps = 3*eps }
