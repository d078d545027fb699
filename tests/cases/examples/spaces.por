# Slips with sequences, vectors and random variables, and true claims whose givens need a model of those.

# The denominator stops one term early.
# expect: refuted
claim adagrad_offset_lagged(T: nat, b: real, a[1..T]: real) {
  given b > 0, all(a[t] >= 0 for t in 1..T)
  prove sum(a[t] / sqrt(b + sum(a[s] for s in 1..t-1)) for t in 1..T) <= 2*sqrt(b + sum(a[t] for t in 1..T)) - 2*sqrt(b)
}

# Beyond 1 the factor is negative, and the recurrence cannot be unrolled.
# expect: refuted
claim noise_floor_long_step(T: nat, rho: real, c: real, r[0..T]: real) {
  given 0 < rho <= 2, c >= 0
  given all(r[t+1] <= (1 - rho)*r[t] + c for t in 0..T-1)
  prove r[T] <= (1 - rho)^T * r[0] + c/rho
}

# The inner product starts one step early.
# expect: refuted
claim unrolled_extra_factor(T: nat, a[1..T]: real, b[1..T]: real, x[1..T+1]: real) {
  given all(x[t+1] == a[t]*x[t] + b[t] for t in 1..T)
  prove x[T+1] == product(a[t] for t in 1..T)*x[1] + sum(b[t]*product(a[s] for s in t..T) for t in 1..T)
}

# With varying steps, the first distance does not bound the sum.
# expect: refuted
claim telescope_first_distance(T: nat, D: real, eta[1..T]: real, d[1..T+1]: real) {
  given T >= 1, all(0 <= d[t] <= D^2 for t in 1..T+1), all(eta[t] > 0 for t in 1..T)
  given all(eta[t+1] <= eta[t] for t in 1..T-1)
  prove sum((d[t] - d[t+1]) / eta[t] for t in 1..T) <= d[1] / eta[T]
}

# The half is right only to second order.
# expect: refuted
claim kl_below_half_chi_squared(n: nat, p[1..n]: real, q[1..n]: real) {
  given all(p[i] > 0 and q[i] > 0 for i in 1..n)
  given sum(p[i] for i in 1..n) == 1, sum(q[i] for i in 1..n) == 1
  prove sum(p[i]*log(p[i]/q[i]) for i in 1..n) <= sum((p[i] - q[i])^2 / (2*q[i]) for i in 1..n)
}

# The overshoot is not divided by eta.
# expect: refuted
claim soft_maximum_no_temperature(n: nat, eta: real, x[1..n]: real) {
  given n >= 1, eta > 0
  prove log(sum(exp(eta*x[i]) for i in 1..n)) / eta <= max(x[i] for i in 1..n) + log(n)
}

# With negative losses the half must go.
# expect: refuted
claim hedge_step_signed_losses(n: nat, eta: real, p[1..n]: real, l[1..n]: real) {
  given eta > 0, all(p[i] >= 0 and eta*l[i] >= -1 for i in 1..n), sum(p[i] for i in 1..n) == 1
  prove log(sum(p[i]*exp(-eta*l[i]) for i in 1..n)) <= -eta*sum(p[i]*l[i] for i in 1..n) + eta^2/2 * sum(p[i]*l[i]^2 for i in 1..n)
}

# The normaliser moves too, and costs a factor of 2.
# expect: refuted
claim exponential_mechanism_no_half(n: nat, k: nat, eps: real, Delta: real, u[1..n]: real, v[1..n]: real) {
  given 1 <= k <= n, eps > 0, Delta > 0, all(abs(u[i] - v[i]) <= Delta for i in 1..n)
  let c = eps / Delta
  prove exp(c*u[k]) / sum(exp(c*u[i]) for i in 1..n) <= exp(eps) * exp(c*v[k]) / sum(exp(c*v[i]) for i in 1..n)
}

# Young's inequality.
# expect: proved
claim young(c: real, u: vector, v: vector) {
  given c > 0
  prove dot(u, v) <= c/2 * norm(u)^2 + norm(v)^2 / (2*c)
}

# The half of one form is paired with the quarter of the other.
# expect: refuted
claim young_mixed_forms(c: real, u: vector, v: vector) {
  given c > 0
  prove dot(u, v) <= c/2 * norm(u)^2 + norm(v)^2 / (4*c)
}

# Replacing a record costs twice as much as removing it.
# expect: refuted
claim clipped_sensitivity_halved(n: nat, k: nat, C: real, g[1..n]: vector, g2[1..n]: vector) {
  given 1 <= k <= n, C > 0, all(norm(g[i]) <= C and norm(g2[i]) <= C for i in 1..n)
  given all(i != k implies g2[i] == g[i] for i in 1..n)
  prove norm(mean(g[i] for i in 1..n) - mean(g2[i] for i in 1..n)) <= C/n
}

# Steps up to 2/L descend, but not by this much.
# expect: refuted
claim descent_step_long(L: real, eta: real, fx: real, fy: real, x: vector, y: vector, g: vector) {
  given L > 0, 0 < eta < 2/L, y == x - eta*g
  given fy <= fx + dot(g, y - x) + L/2 * norm(y - x)^2
  prove fy <= fx - eta/2 * norm(g)^2
}

# A monotone Lipschitz map need not be co-coercive: it may rotate.
# expect: refuted
claim cocoercivity_of_monotone(L: real, x: vector, y: vector, gx: vector, gy: vector) {
  given L > 0
  given dot(gx - gy, x - y) >= 0
  given norm(gx - gy) <= L*norm(x - y)
  prove dot(gx - gy, x - y) >= norm(gx - gy)^2 / L
}

# Only one of the two equal terms is counted.
# expect: refuted
claim projected_ogd_halved(T: nat, D: real, G: real, u: vector, g[1..T]: vector, x[1..T+1]: vector) {
  given T >= 1, D > 0, G > 0, norm(x[1] - u) <= D, all(norm(g[t]) <= G for t in 1..T)
  let eta = D / (G*sqrt(T))
  given all(dot(x[t] - eta*g[t] - x[t+1], u - x[t+1]) <= 0 for t in 1..T)
  prove sum(dot(g[t], x[t] - u) for t in 1..T) <= D*G*sqrt(T)/2
}

# The shifted point takes a longer step.
# expect: refuted
claim heavy_ball_shift_same_step(beta: real, eta: real, x0: vector, x1: vector, g: vector) {
  given 0 <= beta < 1
  let x2 = x1 - eta*g + beta*(x1 - x0)
  let z1 = x1 + beta/(1 - beta) * (x1 - x0)
  let z2 = x2 + beta/(1 - beta) * (x2 - x1)
  prove z2 == z1 - eta*g
}

# The square is lost.
# expect: refuted
claim perceptron_no_square(T: nat, R: real, gamma: real, u: vector, x[1..T]: vector, y[1..T]: int, w[1..T+1]: vector) {
  given gamma > 0, norm(u) <= 1, all(y[t] == 1 or y[t] == -1 for t in 1..T)
  given all(norm(x[t]) <= R and y[t]*dot(u, x[t]) >= gamma for t in 1..T)
  given w[1] == 0, all(y[t]*dot(w[t], x[t]) <= 0 and w[t+1] == w[t] + y[t]*x[t] for t in 1..T)
  prove T <= abs(R)/gamma
}

# The bound is for one tail only.
# expect: refuted
claim cantelli_two_sided(t: real, X: random) {
  given t > 0
  prove probability(abs(X - expect(X)) >= t) <= variance(X) / (variance(X) + t^2)
}

# The first factor has lost its square.
# expect: refuted
claim paley_zygmund_no_square(theta: real, X: random) {
  given 0 <= theta <= 1, X >= 0, expect(X^2) > 0
  prove probability(X > theta*expect(X)) >= (1 - theta) * expect(X)^2 / expect(X^2)
}

# The logarithm is undefined with positive probability.
# expect: refuted
claim jensen_log_at_zero(X: random) {
  given X >= 0, expect(X) > 0
  prove expect(log(X)) <= log(expect(X))
}

# The maximum is moved outside the expectation.
# expect: refuted
claim expected_maximum_swapped(n: nat, lambda: real, sigma: real, X[1..n]: random) {
  given n >= 1, lambda > 0, all(expect(exp(lambda*X[i])) <= exp(lambda^2*sigma^2/2) for i in 1..n)
  prove expect(max(X[i] for i in 1..n)) <= max(expect(X[i]) for i in 1..n)
}

# Independence in pairs is not enough.
# expect: refuted
claim product_of_three_pairwise(X: random, Y: random, Z: random) {
  given independent(X, Y), independent(Y, Z), independent(X, Z)
  prove expect(X*Y*Z) == expect(X)*expect(Y)*expect(Z)
}

# Without a sign, a mean of 0 says nothing of the values.
# expect: refuted
claim zero_mean_signed(X: random) {
  given expect(X) == 0
  prove X == 0
}

# The form with 3 does not hold far out.
# expect: refuted
claim chernoff_upper_tail_far(n: nat, p: real, g: real, X[1..n]: random) {
  given n >= 1, 0 < p <= 1, g >= 0
  given independent(X[i] for i in 1..n), all(0 <= X[i] <= 1 and expect(X[i]) == p for i in 1..n)
  prove probability(mean(X[i] for i in 1..n) > (1 + g)*p) <= exp(-n*p*g^2/3)
}

# The term for the range is dropped.
# expect: refuted
claim bernstein_sample_size_variance_only(n: nat, v: real, b: real, eps: real, delta: real, X[1..n]: random) {
  given v > 0, b > 0, eps > 0, 0 < delta < 1, n >= 2*v/eps^2 * log(1/delta)
  given independent(X[i] for i in 1..n)
  given all(abs(X[i]) <= b and expect(X[i]) == 0 and variance(X[i]) <= v for i in 1..n)
  prove probability(mean(X[i] for i in 1..n) > eps) <= delta
}

# Cauchy-Schwarz is written as an equality.
# expect: refuted step.2
claim counts_to_rate_equal(K: nat, T: nat, N[1..K]: nat) {
  given 1 <= K <= T, sum(N[k] for k in 1..K) == T
  prove sum(1 + 2*sqrt(N[k]) for k in 1..K)
     == K + 2*sum(sqrt(N[k]) for k in 1..K)
     == K + 2*sqrt(K*T)
     <~ sqrt(K*T)
}

function f(x: vector): real
function grad(x: vector): vector
function proj(x: vector): vector
assume convex(x: vector, y: vector): f(y) >= f(x) + dot(grad(x), y - x)
assume nonexpansive(x: vector, y: vector): norm(proj(x) - proj(y)) <= norm(x - y)

# The gradient of a convex function is monotone.
# expect: proved
claim monotone(x: vector, y: vector) {
  prove dot(grad(x) - grad(y), x - y) >= 0
}

# A counterexample needs a function with curvature.
# expect: refuted
claim monotone_wrong(x: vector, y: vector) {
  prove dot(grad(x) - grad(y), x - y) <= 0
}

# A projection need not contract.
# expect: refuted
claim proj_half(x: vector, y: vector) {
  prove norm(proj(x) - proj(y)) <= norm(x - y)/2
}

# Three unit vectors can add up to 0.
# expect: refuted
claim unit_vectors(u: vector, v: vector, w: vector) {
  given norm(u) == 1, norm(v) == 1, norm(w) == 1
  prove dot(u, v) + dot(v, w) + dot(u, w) >= -1.4
}

# The only models have an irrational coordinate.
# expect: proved
claim angle(u: vector, v: vector) {
  given norm(u) == 3, norm(v) == 7, dot(u, v) == 5
  prove norm(u + v)^2 == 68
}

# The cross term has lost its factor 2.
# expect: refuted
claim angle_wrong(u: vector, v: vector) {
  given norm(u) == 3, norm(v) == 7, dot(u, v) == 5
  prove norm(u + v)^2 == 63
}

# No constant tail meets the given.
# expect: proved
claim steps_endless(T: nat, eta[1..inf]: real) {
  given T >= 1, all(eta[t] == 1/sqrt(t) for t in 1..inf)
  prove eta[T] <= 1
}

# Nor here, where no formula is stated.
# expect: proved
claim geometric(T: nat, r[0..inf]: real) {
  given r[0] == 1, all(r[t+1] == r[t]/2 for t in 0..inf)
  prove r[T] <= 1
}

# Halving is faster than 1/T.
# expect: refuted
claim geometric_wrong(T: nat, r[0..inf]: real) {
  given r[0] == 1, all(r[t+1] == r[t]/2 for t in 0..inf)
  prove r[T] >= 1/(T + 1)
}

# The shortest model is too long to list.
# expect: proved
claim long_seq(n: nat, a[1..n]: real) {
  given n >= 10000, all(1 <= a[i] <= 2 for i in 1..n)
  prove sum(a[i] for i in 1..n) >= 10000
}

# Hoeffding's bound without independence.
# expect: refuted
claim hoeffding_dependent(n: nat, eps: real, mu: real, X[1..n]: random) {
  given n >= 1, eps > 0, all(0 <= X[i] <= 1 and expect(X[i]) == mu for i in 1..n)
  prove probability(mean(X[i] for i in 1..n) - mu >= eps) <= exp(-2*n*eps^2)
}

# Not every law has a normal's tails.
# expect: refuted
claim kurtosis(X: random) {
  given expect(X) == 0, expect(X^2) == 1
  prove expect(X^4) <= 3
}

# Hardy's constant is 4, which only long sequences show.
# expect: refuted
claim hardy(n: nat, a[1..n]: real) {
  given all(a[i] >= 0 for i in 1..n)
  prove sum(mean(a[j] for j in 1..i)^2 for i in 1..n) <= 2*sum(a[i]^2 for i in 1..n)
}

# A sequence of indices.
# expect: refuted
claim arms(T: nat, K: nat, I[1..T]: nat, mu[1..K]: real) {
  given K >= 1, all(1 <= I[t] <= K for t in 1..T), all(0 <= mu[k] <= 1 for k in 1..K)
  prove sum(mu[I[t]] for t in 1..T) <= sum(mu[k] for k in 1..K)
}

# The ratio grows with the length.
# expect: refuted
claim sum_by_largest(n: nat, a[1..n]: real) {
  given n >= 1, all(a[i] >= 0 for i in 1..n)
  prove sum(a[i] for i in 1..n) <~ max(a[i] for i in 1..n)
}

# The ratio grows with the norm.
# expect: refuted
claim norm_without_square(u: vector, v: vector) {
  prove norm(u + v)^2 <~ norm(u)^2 + norm(v)
}

# The step on numbers alone is the false one.
# expect: refuted
claim linear_by_root(T: nat, a[1..T]: real) {
  given T >= 1, all(0 <= a[t] <= 1 for t in 1..T)
  prove sum(a[t] for t in 1..T) <= T <~ sqrt(T)
}

# Bounded terms may have no sum.
# expect: refuted
claim diverges(a[1..inf]: real) {
  given all(0 <= a[t] <= 1 for t in 1..inf)
  prove sum(a[t] for t in 1..inf) >= 0
}
