# Cited bounds that exclude a reduction which the theory proves.
import base

paradigm P(m: nat) extends Sup
paradigm Q(m: nat) extends Sup
paradigm Between(m: nat, k: nat) extends Sup
paradigm Far(m: nat) extends Sup
paradigm Dear(m: nat) extends Sup
paradigm Few(m: nat) extends Sup
paradigm Clean(m: nat) extends Sup { require best(D) == 0 }

bound hard(m: nat): P(m) { lower m^2 cite "a slip" }
bound easy(m: nat): Q(m) { upper m }
bound far(m: nat): Far(m) { upper m }
bound dear(m: nat): Dear(m) { upper m }
bound few(m: nat): Few(m) { upper m }
bound clean(m: nat): Clean(m) { upper m }

reduction same(m: nat): P(m) <= Q(m)
reduction up(m: nat, k: nat): P(m) <= Between(m + 1, k) { given m >= 5000, k >= 2; overhead (2, m) }
reduction on(m: nat, k: nat): Between(m + 1, k) <= Far(m) { given binary }
reduction costly(m: nat): P(m) <= Dear(m) { overhead (m + 1, 0) }
reduction small(m: nat): P(m) <= Few(m) { given m <= 10 }
reduction wrong(m: nat): P(m) <= Clean(m)

# expect: vacuous
separation against_a_reduction(m: nat): P(m) <= Q(m) at eps = 1/4, delta = 1/8

# expect: vacuous
separation against_a_chain(n: nat): P(n) <= Far(n) at eps = 1/4, delta = 1/8

# expect: proved
separation beside_a_growing_overhead(m: nat): P(m) <= Dear(m) at eps = 1/4, delta = 1/8

# expect: proved
separation beside_small_cases(m: nat): P(m) <= Few(m) at eps = 1/4, delta = 1/8

# expect: proved
separation beside_a_refuted_reduction(m: nat): P(m) <= Clean(m) at eps = 1/4, delta = 1/8
