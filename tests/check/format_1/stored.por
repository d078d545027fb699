# The certificates beside this file were written in format 1. Every later version must accept them as they are.
paradigm Plain {
  environment D: task
  protocol { step sample[i in 1..M] { draw x, y from D; show x, y; charge 1 } }
  objective risk(h, D) - best(D) <= eps
  regime 0 < eps < 1/2
}
paradigm Easy extends Plain { require best(D) == 0 }
reduction easy_to_plain: Easy <= Plain { embed D = D; compile { sample[i] from sample[i] } }

claim tangent(x: real) { given x > -1; prove log(1 + x) <= x }
claim telescope(n: nat, a[0..n]: real) { prove sum(a[t] - a[t-1] for t in 1..n) == a[n] - a[0] }
claim triangle(u: vector, v: vector) { prove norm(u + v) <= norm(u) + norm(v) }
claim markov(t: real, X: random) { given t > 0, X >= 0; prove probability(X >= t) <= expect(X)/t }
