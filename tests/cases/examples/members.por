# One claim for each argument about sequences and vectors. The verdicts are model-labelled.
function u(t: int): real

# expect: proved
claim tele(n: nat) { prove sum(u(t+1) - u(t) for t in 0..n-1) == u(n) - u(0) }
# expect: proved
claim cs(n: nat, a[1..n]: real, b[1..n]: real) { prove sum(a[i]*b[i] for i in 1..n) <= sqrt(sum(a[i]^2 for i in 1..n))*sqrt(sum(b[i]^2 for i in 1..n)) }
# expect: proved
claim gibbs(n: nat, p[1..n]: real, q[1..n]: real) { given all(p[i] > 0 and q[i] > 0 for i in 1..n), sum(p[i] for i in 1..n) == 1, sum(q[i] for i in 1..n) == 1; prove sum(p[i]*log(p[i]/q[i]) for i in 1..n) >= 0 }
# expect: proved
claim amgm(n: nat, x[1..n]: real) { given n >= 1, all(x[i] > 0 for i in 1..n); prove mean(log(x[i]) for i in 1..n) <= log(mean(x[i] for i in 1..n)) }
# expect: proved
claim minmean(n: nat, x[1..n]: real) { given n >= 1; prove min(x[i] for i in 1..n) <= mean(x[i] for i in 1..n) }
# expect: proved
claim pigeon(n: nat, c: real, x[1..n]: real) { given n >= 1, sum(x[i] for i in 1..n) <= c; prove any(x[i] <= c/n for i in 1..n) }
# expect: proved
claim prodexp(n: nat, x[1..n]: real) { given all(x[i] >= -1 for i in 1..n); prove product(1 + x[i] for i in 1..n) <= exp(sum(x[i] for i in 1..n)) }
# expect: proved
claim var(n: nat, x[1..n]: real) { given n >= 1; let m = mean(x[i] for i in 1..n); prove mean((x[i] - m)^2 for i in 1..n) == mean(x[i]^2 for i in 1..n) - m^2 }
# expect: proved
claim lse(n: nat, x[1..n]: real) { given n >= 1; prove max(x[i] for i in 1..n) <= log(sum(exp(x[i]) for i in 1..n)) }
# expect: proved
claim harm(n: nat, x[1..n]: real) { given n >= 1, all(x[i] > 0 for i in 1..n); prove sum(x[i] for i in 1..n)*sum(1/x[i] for i in 1..n) >= n^2 }
# expect: proved
claim normsum(n: nat, x[1..n]: vector) { prove norm(sum(x[i] for i in 1..n)) <= sum(norm(x[i]) for i in 1..n) }
# expect: proved
claim normmean(n: nat, x[1..n]: vector) { given n >= 1; prove norm(mean(x[i] for i in 1..n))^2 <= mean(norm(x[i])^2 for i in 1..n) }
# expect: proved
claim holder(n: nat, a[1..n]: real, b[1..n]: real) { given n >= 1; prove sum(a[i]*b[i] for i in 1..n) <= max(abs(a[i]) for i in 1..n)*sum(abs(b[i]) for i in 1..n) }
# expect: proved
claim tri3(x: vector, y: vector, z: vector) { prove norm(x - z) <= norm(x - y) + norm(y - z) }
# expect: proved
claim four(a: vector, b: vector, c: vector, d: vector) { prove norm(a + b + c + d)^2 <= 4*(norm(a)^2 + norm(b)^2 + norm(c)^2 + norm(d)^2) }
# expect: proved
claim prox(eta: real, x: vector, y: vector, g: vector, h: vector) { given eta > 0
 prove dot(g - h, x - y) - norm(x - y)^2/(2*eta) <= eta/2*norm(g - h)^2 }
# expect: proved
claim scale(c: real, u: vector) { prove norm(c*u) == abs(c)*norm(u) }
# expect: proved
claim clip(C: real, g: vector) { given C > 0; prove norm(g/max(1, norm(g)/C)) <= C }
# expect: proved
claim extragradient(L: real, eta: real, x: vector, y: vector, z: vector, s: vector, gx: vector, gy: vector) {
 given L > 0, 0 < eta <= 1/L, y == x - eta*gx, z == x - eta*gy, dot(gy, y - s) >= 0, norm(gx - gy) <= L*norm(x - y)
 prove norm(z - s)^2 <= norm(x - s)^2 - (1 - eta^2*L^2)*norm(x - y)^2 }
# expect: proved
claim regret_by_telescoping(T: nat, eta: real, G: real, u: vector, x[1..T+1]: vector, g[1..T]: vector) { given T >= 1, eta > 0, all(x[t+1] == x[t] - eta*g[t] and norm(g[t]) <= G for t in 1..T)
prove 1/(2*eta)*sum(norm(x[t] - u)^2 - norm(x[t + 1] - u)^2 for t in 1..T) + eta/2*sum(norm(g[s])^2 for s in 1..T) <= norm(x[1] - u)^2/(2*eta) + 1/2*eta*G^2*T }

# Induction may not use a given about the whole sum for a prefix.
# expect: refuted
claim prefix(n: nat, p[1..n]: real) { given n >= 2, sum(p[i] for i in 1..n) == 1; prove all(sum(p[i] for i in 1..k) <= 1 for k in 1..n) }
