# Standard lemmas of deterministic and stochastic optimisation. Copy one and change it to see how far it stretches.

# A step along an inexact gradient h of an L-smooth function, whose true gradient is g.
claim inexact_descent(L: real, eta: real, fx: real, fy: real, x: vector, y: vector, g: vector, h: vector) {
  given L > 0, 0 < eta <= 1/L, y == x - eta*h
  given fy <= fx + dot(g, y - x) + L/2*norm(y - x)^2
  prove fy <= fx - eta/2*norm(g)^2 + eta/2*norm(g - h)^2
}

# Strong convexity gives the Polyak-Lojasiewicz inequality.
claim gradient_dominance(mu: real, fx: real, fy: real, x: vector, y: vector, g: vector) {
  given mu > 0, fy >= fx + dot(g, y - x) + mu/2*norm(y - x)^2
  prove norm(g)^2 >= 2*mu*(fx - fy)
}

# A short step against a strongly monotone Lipschitz field contracts towards its zero s.
claim contraction(mu: real, L: real, eta: real, x: vector, s: vector, g: vector) {
  given eta > 0, dot(g, x - s) >= mu*norm(x - s)^2, norm(g)^2 <= L^2*norm(x - s)^2
  prove norm(x - eta*g - s)^2 <= (1 - 2*eta*mu + eta^2*L^2)*norm(x - s)^2
}

# Projections p and q of x and y on one convex set are no further apart than x and y.
claim projection_is_nonexpansive(x: vector, y: vector, p: vector, q: vector) {
  given dot(x - p, q - p) <= 0, dot(y - q, p - q) <= 0
  prove norm(p - q) <= norm(x - y)
}

# Descent on a function that is bounded below finds a small gradient.
claim small_gradient(T: nat, eta: real, gap[0..T]: real, g[0..T-1]: real) {
  given T >= 1, eta > 0, gap[T] >= 0, all(gap[t+1] <= gap[t] - eta/2*g[t]^2 for t in 0..T-1)
  prove mean(g[t]^2 for t in 0..T-1) <= 2*gap[0]/(eta*T)
}

# With a fixed step, SGD on a strongly convex function falls geometrically to a level set by the noise.
claim sgd_fixed_step(T: nat, q: real, level: real, r[0..T]: real) {
  given q >= 0, all(r[t+1] <= q*r[t] + (1 - q)*level for t in 0..T-1)
  prove r[T] <= q^T*(r[0] - level) + level
}

# The recurrence of Frank-Wolfe with steps 2/(t + 2).
claim frank_wolfe_rate(T: nat, C: real, gap[0..T]: real) {
  given T >= 1, C >= 0
  given all(gap[t+1] <= (1 - 2/(t + 2))*gap[t] + 2*C/(t + 2)^2 for t in 0..T-1)
  prove gap[T] <= 2*C/(T + 2)
}

# Adam's first moment, once corrected for its bias, is no larger than the gradients.
claim corrected_momentum(T: nat, beta: real, G: real, g[1..T]: real, m[0..T]: real) {
  given 0 <= beta < 1, m[0] == 0
  given all(abs(g[t]) <= G and m[t] == beta*m[t-1] + (1 - beta)*g[t] for t in 1..T)
  prove abs(m[T]) <= G*(1 - beta^T)
}
