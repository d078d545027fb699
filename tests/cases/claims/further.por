# Everyday claims, each of which needs a different rule of the prover.

# ---- Means and exponents ----

# expect: proved
claim mean_of_four(a: real, b: real, c: real, d: real) {
  given a > 0
  given b > 0
  given c > 0
  given d > 0
  prove (a*b*c*d)^(1/4) <= (a + b + c + d)/4
}

# expect: proved
claim young(a: real, b: real, p: real) {
  given a > 0
  given b > 0
  given p > 1
  prove a*b <= a^p/p + b^(p/(p - 1))*(p - 1)/p
}

# expect: proved
claim sigmoid_is_lipschitz(x: real, y: real) {
  prove abs(1/(1 + exp(-x)) - 1/(1 + exp(-y))) <= abs(x - y)/4
}

# expect: proved
claim nth_root_of_n(n: nat) {
  given n >= 1
  prove n^(1/n) <= 1 + sqrt(2/n)
}

# ---- Sums against integrals ----

# expect: proved
claim gauss_series(c: real) {
  given c > 0
  prove sum(exp(-c*t^2) for t in 1..inf) <= sqrt(pi/c)/2
}

# expect: proved
claim harmonic_with_euler_constant(n: nat) {
  given n >= 1
  prove sum(1/k for k in 1..n) <= log(n) + 0.5773 + 1/(2*n)
}

# expect: proved
claim series_with_log_squared {
  prove sum(1/(t*log(t)^2) for t in 2..inf) <= 2.2
}

# expect: refuted
claim series_with_log_squared_rounded {
  prove sum(1/(t*log(t)^2) for t in 2..inf) <= 2.1
}

# expect: proved
claim series_of_logs {
  prove sum(log(t)/t^2 for t in 1..inf) <= 1
}

# expect: refuted
claim series_of_logs_to_eight_places {
  prove sum(log(t)/t^2 for t in 1..inf) <= 0.93754825
}

# expect: refuted
claim log_log_sum_is_unbounded(T: nat) {
  given T >= 2
  prove sum(1/(t*log(t)) for t in 2..T) <= 4
}

# expect: refuted
claim doubly_exponential_series(x: real) {
  given x >= 1
  prove sum(exp(-2^k*x) for k in 0..inf) <= 1.4*exp(-x)
}

# ---- Products ----

# expect: proved
claim telescoping_product(n: nat) {
  given n >= 2
  prove product(1 - 1/k^2 for k in 2..n) == (n + 1)/(2*n)
}

# expect: proved
claim endless_product {
  prove product(1 - 2^(-k) for k in 1..inf) >= 1/4
}

# expect: refuted
claim endless_product_rounded {
  prove product(1 - 2^(-k) for k in 1..inf) >= 0.2888
}

# ---- Integrals ----

# expect: proved
claim gaussian_mgf(l: real) {
  prove integral(exp(l*t - t^2/2) for t in -inf..inf) == sqrt(2*pi)*exp(l^2/2)
}

# expect: proved
claim gaussian_second_moment(s: real, mu: real) {
  given s > 0
  prove integral(t^2*exp(-(t - mu)^2/(2*s^2)) for t in -inf..inf)/(s*sqrt(2*pi)) == mu^2 + s^2
}

# expect: proved
claim gaussian_tail_by_half(x: real) {
  given x >= 0
  prove integral(exp(-t^2/2) for t in x..inf)/sqrt(2*pi) <= exp(-x^2/2)/2
}

# expect: refuted
claim gaussian_tail_rounded(x: real) {
  given x > 0
  prove integral(exp(-t^2/2) for t in x..inf) <= 1.25*exp(-x^2/2)
}

# expect: proved
claim gamma_integral(k: nat) {
  prove integral(x^k*exp(-x) for x in 0..inf) == factorial(k)
}

# expect: proved
claim beta_integral(k: nat, n: nat) {
  given k <= n
  prove integral(p^k*(1 - p)^(n - k) for p in 0..1) == 1/((n + 1)*binomial(n, k))
}

# expect: proved
claim entropy_integral(A: real) {
  given A >= 1
  prove integral(sqrt(log(A/x)) for x in 0..1) <= sqrt(log(A)) + sqrt(pi)/2
}

# expect: proved
claim entropy_integral_of_ball {
  prove integral(sqrt(log(1 + 2/x)) for x in 0..1) <= 1.4
}

# expect: refuted
claim dudley_integral_to_nine_places {
  prove integral(sqrt(log(1/x)) for x in 0..1) <= 0.886226925
}

# expect: proved
claim ridge_tail(n: nat, c: real) {
  given c > 0
  prove sum(1/(1 + c*j^2) for j in 1..n) <= pi/(2*sqrt(c))
}

# expect: refuted
claim cauchy_mass_without_a_sign(a: real) {
  given a != 0
  prove integral(1/(a^2 + x^2) for x in 0..inf) == pi/(2*a)
}

# ---- Several parameters that must grow together ----

# expect: refuted
claim product_of_logs(K: nat, T: nat, d: nat) {
  given K >= 2, T >= 2, d >= 2
  prove log(K)*log(T)*log(d) <~ log(K*T*d)^2
}

# ---- Binomial coefficients ----

# expect: proved
claim column_sum(k: nat, n: nat) {
  prove sum(binomial(i, k) for i in 0..n) == binomial(n + 1, k + 1)
}

# expect: refuted
claim binomial_bound_rounded(k: nat, n: nat) {
  given 1 <= k <= n
  prove binomial(n, k) <= (2.7*n/k)^k
}

# expect: proved
claim middle_binomial(n: nat) {
  given n >= 1
  prove binomial(n, floor(n/2)) >= 2^n/(n + 1)
}

# A partial sum of a series whose members are positive.
# expect: proved
claim exponential_partial_sum(x: real, n: nat) {
  given x >= 0
  prove sum(x^k/factorial(k) for k in 0..n) <= exp(x)
}

# The error function is at most 1.
# expect: proved
claim partial_gauss_integral(x: real) {
  given x > 0
  prove integral(exp(-t^2) for t in 0..x) <= sqrt(pi)/2
}

# A series of positive members is at least its first.
# expect: proved
claim gauss_series_first_member(x: real) {
  given x > 0
  prove sum(exp(-x*k^2) for k in 1..inf) >= exp(-x)
}

# An integrand is largest at an end of its parameter's range.
# expect: proved
claim gauss_integral_worst_rate(x: real) {
  given x >= 1
  prove integral(exp(-x*t^2) for t in 0..1) <= 0.75
}
