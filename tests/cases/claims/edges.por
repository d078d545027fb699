# Claims that turn on one point, or on whether a term has a value. Most are false.

# ---- Powers, roots and logs ----

# expect: refuted
claim negative_power_of_zero(x: real) {
  given x >= 0
  prove x^(-1/2) >= 0
}

# expect: refuted
claim zero_to_the_zero(n: nat) {
  prove 0^n == 0
}

# expect: proved
claim powers_of_zero(n: nat) {
  prove 0^n == ite(n == 0, 1, 0)
}

# expect: refuted
claim cube_root_of_negative(x: real) {
  prove (x^3)^(1/3) == x
}

# expect: refuted
claim root_of_square(x: real) {
  prove sqrt(x^2) == x
}

# expect: refuted
claim negative_base(x: real, y: real) {
  given x < 0
  given y > 0
  prove x^y != 0
}

# expect: proved
claim negative_base_even_power(x: real, k: int) {
  given x < 0
  prove x^(2*k) > 0
}

# expect: refuted
claim log_of_square(x: real) {
  given x != 0
  prove log(x^2) == 2*log(x)
}

# expect: proved
claim log_of_square_by_abs(x: real) {
  given x != 0
  prove log(x^2) == 2*log(abs(x))
}

# expect: refuted
claim integer_exponent(n: nat, k: int) {
  prove n^k >= 0
}

# expect: refuted
claim factorial_of_predecessor(n: nat) {
  prove factorial(n - 1) >= 1
}

# expect: refuted
claim zero_times_undefined(x: real) {
  prove 0*log(x) == 0
}

# expect: refuted
claim binomial_beyond_row(n: nat, k: nat) {
  prove binomial(n, k) >= 1
}

# expect: refuted
claim floor_of_negative(x: real) {
  prove floor(-x) == -floor(x)
}

# ---- Guards ----

# expect: refuted
claim guard_comes_too_late(x: real) {
  given log(x) > 0
  given x > 0
  prove x > 1
}

# expect: proved
claim guarded_log(x: real) {
  given x >= 0
  prove ite(x > 0, x*log(x), 0) >= -exp(-1)
}

# expect: refuted
claim guarded_log_at_its_minimum(x: real) {
  given x >= 0
  prove ite(x > 0, x*log(x), 0) > -exp(-1)
}

# expect: refuted
claim disjunct_comes_too_late(x: real) {
  given x >= 0
  prove log(x) < x or x == 0
}

# expect: proved
claim disjunct_guards(x: real) {
  given x >= 0
  prove x == 0 or log(x) < x
}

# ---- Empty ranges, and factors that are not positive ----

# expect: proved
claim empty_sum_of_undefined(n: nat) {
  given n == 0
  prove sum(1/(j - j) for j in 1..n) == 0
}

# expect: refuted
claim empty_mean(n: nat) {
  prove mean(j for j in 1..n) >= 1
}

# expect: proved
claim empty_product(n: nat) {
  prove product(j for j in 1..n) == factorial(n)
}

# expect: refuted
claim geometric_sum_backwards(r: real, k: nat, n: nat) {
  given 0 < r < 1
  prove sum(r^j for j in k..n) == (r^k - r^(n + 1))/(1 - r)
}

# expect: refuted
claim integral_backwards(a: real, b: real) {
  prove integral(1 for t in a..b) == b - a
}

# expect: proved
claim product_with_zero_factor(k: nat, n: nat) {
  given 1 <= k <= n
  prove product(1 - i/n for i in 1..k) <= exp(-k*(k + 1)/(2*n))
}

# expect: refuted
claim product_reaches_zero(k: nat, n: nat) {
  given 1 <= k <= n
  prove product(1 - i/n for i in 1..k) > 0
}

# expect: proved
claim product_of_negatives(n: nat) {
  prove product(-j for j in 1..n) == (-1)^n*factorial(n)
}

# expect: proved
claim sum_of_counts(m: nat, n: nat) {
  prove sum(sum(1 for i in 1..floor(m/(k*(k + 1)))) for k in 1..n) <= m
}

# ---- Poles and divergence ----

# expect: refuted
claim pole_in_sum(n: nat) {
  prove sum(1/(j - 40)^2 for j in 1..n) >= 0
}

# expect: refuted
claim far_pole_in_series {
  prove sum(1/(j - 123456)^2 for j in 1..inf) >= 0
}

# expect: refuted
claim pole_in_integral {
  prove integral(1/t^2 for t in -1..1) == -2
}

# expect: refuted
claim principal_value {
  prove integral(t for t in -inf..inf) == 0
}

# expect: refuted
claim slowly_divergent_integral {
  prove integral(1/(t*log(t)) for t in 2..inf) >= 0
}

# expect: refuted
claim slowly_divergent_series {
  prove sum(1/(j*log(j)*log(log(j))) for j in 3..inf) >= 0
}

# expect: refuted
claim divergent_series_cancel {
  prove sum(1/j for j in 1..inf) - sum(1/j for j in 1..inf) == 0
}

# expect: refuted
claim alternating_ones {
  prove sum((-1)^j for j in 0..inf) <= 1
}

# expect: refuted
claim geometric_series_at_minus_one(r: real) {
  given -1 <= r < 1
  prove sum(r^j for j in 0..inf) == 1/(1 - r)
}

# expect: proved
claim alternating_harmonic {
  prove sum((-1)^(j + 1)/j for j in 1..inf) == log(2)
}

# expect: refuted
claim telescoping_divergent {
  prove sum(log(j + 1) - log(j) for j in 1..inf) >= 0
}

# expect: refuted
claim decay_rate_zero(c: real) {
  given c >= 0
  prove integral(exp(-c*t) for t in 0..inf) > 0
}

# expect: refuted
claim integrable_power_at_one(a: real) {
  given 0 <= a <= 1
  prove integral(t^(-a) for t in 0..1) >= 1
}

# expect: refuted
claim gamma_at_zero(a: real) {
  given a >= 0
  prove integral(t^(a - 1)*exp(-t) for t in 0..inf) > 0
}

# ---- Points of equality, and narrow or distant failures ----

# expect: refuted
claim strict_means(a: real, b: real, c: real) {
  given a > 0
  given b > 0
  given c > 0
  prove a + b + c > 3*(a*b*c)^(1/3)
}

# expect: refuted
claim means_with_larger_constant(a: real, b: real, c: real, d: real) {
  given a > 0
  given b > 0
  given c > 0
  given d > 0
  prove a + b + c + d >= 4.000001*(a*b*c*d)^(1/4)
}

# expect: refuted
claim equality_at_e(x: real) {
  given x > 0
  prove log(x) < x/exp(1)
}

# expect: refuted
claim equality_at_root_two(x: real) {
  given x > 0
  prove x + 2/x > 2*sqrt(2)
}

# expect: refuted
claim real_between_integers(x: real) {
  given 0 < x < 1
  prove x*(x - 1) >= 0
}

# expect: proved
claim no_integer_between(k: int) {
  prove exp(k^2) >= exp(k)
}

# expect: refuted
claim one_bad_integer(n: nat) {
  prove abs(n - 1000003.5) > 1/2
}

# expect: refuted
claim root_overtakes_log(x: real) {
  given x >= 2
  prove x^(1/100) <= 1 + log(x)^2*3
}

# expect: refuted
claim failure_near_zero(x: real) {
  given 0 < x < 1/2
  prove x^(1/100)*log(1/x) <= 36
}

# expect: refuted
claim tiny_gap(x: real) {
  given x > 0
  prove exp(x) >= 1 + x + 10^(-40)
}

# expect: refuted
claim almost_an_integer {
  prove exp(pi*sqrt(163)) >= 262537412640768744
}

# expect: refuted
claim failure_beyond_floats(x: real) {
  given x > 0
  prove log(log(x + 3)) <= 7
}

# expect: refuted
claim witness_of_many_digits(x: real) {
  given x >= 10^5000
  prove log(x) >= 12000
}

# expect: proved
claim tower_of_exponentials {
  prove exp(exp(exp(exp(5)))) > 1
}

# ---- Orders at an edge ----

# expect: refuted
claim root_against_linear_at_zero(x: real) {
  given x >= 0
  prove sqrt(x) <~ x
}

# expect: refuted
claim log_vanishes_at_one(x: real) {
  given 0 < x < 1
  prove 1 <~ log(1/x)
}

# expect: proved
claim negative_sides(x: real) {
  given 1 <= x <= 2
  prove -x <~ -1
}

# expect: refuted
claim negative_side_reaches_zero(x: real) {
  given 0 <= x <= 2
  prove -x <~ -1
}

# expect: refuted
claim negative_side_tends_to_zero(x: real) {
  given x > 0
  prove -exp(-x) <~ -1
}

# expect: refuted
claim right_side_changes_sign(x: real) {
  given -1 <= x <= 1
  prove x^2 <~ x
}

# expect: proved
claim zero_on_the_left(x: real) {
  given x >= 0
  prove 0 <~ x
}

# expect: refuted
claim oscillating_right_side(n: nat) {
  prove 1 <~ 1 + (-1)^n
}

# expect: refuted
claim triple_log(n: nat) {
  given n >= 16
  prove log(log(log(n))) <~ 1
}

# expect: refuted
claim larger_exponent(n: nat) {
  prove 2^(n + sqrt(n)) <~ 2^n
}

# expect: refuted
claim rounded_exponent(n: nat) {
  given n >= 1
  prove 2^ceil(sqrt(n) + log(n)) <~ 2^sqrt(n)
}

# expect: proved
claim distant_maximum(n: nat) {
  given n >= 2
  prove log(n)^10 <~ n^(1/10)
}

# ---- Empty and nearly empty domains ----

# expect: vacuous
claim below_the_tangent(x: real) {
  given exp(x) < 1 + x
  prove 1 == 2
}

# expect: vacuous
claim negative_natural(n: nat) {
  given n < 0
  prove 1 == 2
}

# expect: vacuous
claim natural_root_of_two(n: nat) {
  given n^2 == 2
  prove n == 7
}

# expect: vacuous
claim order_on_nothing(x: real) {
  given x > 1
  given x < 1
  prove x <~ 1
}

# expect: proved
claim one_irrational_point(x: real) {
  given x^2 == 2
  given x > 0
  prove x > 1.41
}
