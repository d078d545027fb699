# Standard inequalities about random variables.

# Markov's inequality.
claim markov(t: real, X: random) {
  given t > 0, X >= 0
  prove probability(X >= t) <= expect(X) / t
}

# Chebyshev's inequality.
claim chebyshev(t: real, X: random) {
  given t > 0
  prove probability(abs(X - expect(X)) >= t) <= variance(X) / t^2
}

# A mean on a rare event, by Cauchy-Schwarz.
claim mean_on_an_event(t: real, X: random, Y: random) {
  prove expect(ite(Y > t, X, 0)) <= sqrt(probability(Y > t) * expect(X^2))
}

# The union bound.
claim union_bound(n: nat, t: real, X[1..n]: random) {
  prove probability(any(X[i] > t for i in 1..n)) <= sum(probability(X[i] > t) for i in 1..n)
}

# The variance of a mean of independent terms.
claim variance_of_a_mean(n: nat, v: real, X[1..n]: random) {
  given n >= 1, independent(X[i] for i in 1..n), all(variance(X[i]) <= v for i in 1..n)
  prove variance(mean(X[i] for i in 1..n)) <= v / n
}

# Hoeffding's lemma: a bounded variable is sub-Gaussian.
claim bounded_is_subgaussian(lambda: real, a: real, b: real, X: random) {
  given a <= X <= b, expect(X) == 0
  prove expect(exp(lambda*X)) <= exp(lambda^2 * (b - a)^2 / 8)
}

# Hoeffding's inequality, as a sample size.
claim samples_for_a_mean(n: nat, eps: real, delta: real, mu: real, X[1..n]: random) {
  given eps > 0, 0 < delta < 1, n >= log(2/delta) / (2*eps^2)
  given independent(X[i] for i in 1..n), all(0 <= X[i] <= 1 and expect(X[i]) == mu for i in 1..n)
  prove probability(abs(mean(X[i] for i in 1..n) - mu) > eps) <= delta
}

# Chernoff's bound for the lower tail.
claim chernoff_lower_tail(n: nat, p: real, g: real, X[1..n]: random) {
  given n >= 1, 0 < p <= 1, 0 <= g <= 1
  given independent(X[i] for i in 1..n), all(0 <= X[i] <= 1 and expect(X[i]) >= p for i in 1..n)
  prove probability(mean(X[i] for i in 1..n) <= (1 - g)*p) <= exp(-n*p*g^2 / 2)
}
