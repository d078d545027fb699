# Standard lemmas of online learning. Copy one and change it to see how far it stretches.

# The AdaGrad lemma: steps that adapt to the past cost a factor of 2.
claim adagrad_sum(T: nat, a[1..T]: real) {
  given all(a[t] > 0 for t in 1..T)
  prove sum(a[t] / sqrt(sum(a[s] for s in 1..t)) for t in 1..T) <= 2*sqrt(sum(a[t] for t in 1..T))
}

# The potential of ridge regression in one dimension grows as a logarithm.
claim ridge_potential(T: nat, c: real, x[1..T]: real) {
  given c > 0
  prove sum(x[t]^2 / (c + sum(x[s]^2 for s in 1..t)) for t in 1..T) <= log(1 + sum(x[t]^2 for t in 1..T)/c)
}

# One step of projected gradient descent, where y is the projection of x - eta*g on a set that holds u.
claim projected_step(eta: real, x: vector, y: vector, g: vector, u: vector) {
  given eta > 0, dot(x - eta*g - y, u - y) <= 0
  prove dot(g, x - u) <= (norm(x - u)^2 - norm(y - u)^2)/(2*eta) + eta/2*norm(g)^2
}

# The regret of gradient descent with a fixed step, started at the origin.
claim gradient_descent_regret(T: nat, eta: real, u: vector, g[1..T]: vector, w[1..T+1]: vector) {
  given eta > 0, w[1] == 0, all(w[t+1] == w[t] - eta*g[t] for t in 1..T)
  prove sum(dot(g[t], w[t] - u) for t in 1..T) <= norm(w[1] - u)^2/(2*eta) + eta/2*sum(norm(g[t])^2 for t in 1..T)
}

# The three-point inequality of a Bregman projection q of y, for a mirror map with these values and gradients.
claim bregman_three_points(hu: real, hq: real, hy: real, u: vector, q: vector, y: vector, gq: vector, gy: vector) {
  given dot(gq - gy, u - q) >= 0
  let u_from_q = hu - hq - dot(gq, u - q)
  let q_from_y = hq - hy - dot(gy, q - y)
  let u_from_y = hu - hy - dot(gy, u - y)
  prove u_from_q + q_from_y <= u_from_y
}

# The perceptron makes at most (R/margin)^2 mistakes, where x[t] is a mistaken example times its label.
claim perceptron_mistakes(T: nat, R: real, margin: real, u: vector, x[1..T]: vector, w[0..T]: vector) {
  given margin > 0, norm(u) <= 1, all(norm(x[t]) <= R and dot(u, x[t]) >= margin for t in 1..T)
  given w[0] == 0, all(dot(w[t-1], x[t]) <= 0 and w[t] == w[t-1] + x[t] for t in 1..T)
  have dot(u, w[T]) >= T*margin
  have norm(w[T])^2 <= T*R^2
  prove T*margin^2 <= R^2
}

# The weights of Hedge shrink with the mean loss of the round, for losses in [0, 1].
claim hedge_round(K: nat, beta: real, p[1..K]: real, l[1..K]: real) {
  given 0 < beta < 1, all(p[i] >= 0 and 0 <= l[i] <= 1 for i in 1..K), sum(p[i] for i in 1..K) == 1
  prove sum(p[i]*beta^l[i] for i in 1..K) <= 1 - (1 - beta)*sum(p[i]*l[i] for i in 1..K)
}

# The entropy of K weights is at most log(K).
claim entropy_of_weights(K: nat, p[1..K]: real) {
  given K >= 1, all(p[i] > 0 for i in 1..K), sum(p[i] for i in 1..K) == 1
  prove -sum(p[i]*log(p[i]) for i in 1..K) <= log(K)
}

# Nguyen, Wainwright and Jordan's lower bound on a relative entropy, for any critic f.
claim divergence_by_a_critic(n: nat, p[1..n]: real, q[1..n]: real, f[1..n]: real) {
  given all(p[i] > 0 and q[i] > 0 for i in 1..n)
  prove sum(p[i]*f[i] for i in 1..n) - sum(q[i]*exp(f[i] - 1) for i in 1..n) <= sum(p[i]*log(p[i]/q[i]) for i in 1..n)
}
