# Arguments as other authors write them: totals for means, strict bounds, moments and sizes left implicit.
import base

paradigm TotalRegret(T: nat) extends Regret(T) {
  objective for c: hypothesis:
    sum(loss(round[t].g, round[t].x, round[t].y) for t in 1..T) - sum(loss(c, round[t].x, round[t].y) for t in 1..T) <= R
  regime 0 < R < T/4
}
paradigm Ensemble(T: nat) extends Committee(T) { objective sum(risk(seat[t].g, D) for t in 1..T)/T - best(D) <= eps }

# The line speaks of a total, and the objective of a mean.
# expect: proved
reduction ensemble(T: nat, beta: real): Ensemble(T) <= TotalRegret(T) {
  given 0 < beta < 1, T >= 8*log(1/beta)
  against u
  compile { round[t] from sample[t], seat[t] }
  likely drift:
    sum(risk(round[t].g, D) - loss(round[t].g, round[t].x, round[t].y) + loss(u, round[t].x, round[t].y) - risk(u, D) for t in 1..T)
      <= sqrt(2*T*log(1/beta)) fails beta
  threshold eps = R/T + sqrt(2*log(1/beta)/T)
  confidence delta = beta + delta
  overhead (1, T)
}

# The root is divided by T, where only its argument may be.
# expect: undecided
reduction ensemble_fast_rate(T: nat, beta: real): Ensemble(T) <= TotalRegret(T) {
  given 0 < beta < 1, T >= 8*log(1/beta)
  against u
  compile { round[t] from sample[t], seat[t] }
  likely drift:
    sum(risk(round[t].g, D) - loss(round[t].g, round[t].x, round[t].y) + loss(u, round[t].x, round[t].y) - risk(u, D) for t in 1..T)
      <= sqrt(2*T*log(1/beta)) fails beta
  threshold eps = R/T + sqrt(2*log(1/beta)/T^2)
  confidence delta = beta + delta
  overhead (1, T)
}

paradigm Weighted(T: nat) {
  given T >= 1
  protocol {
    step day[t in 1..T] { choose p: real where 0 <= p <= 1; pick a: real, b: real where 0 <= a <= 1, 0 <= b <= 1; show a, b }
  }
  objective sum(day[t].p*day[t].a + (1 - day[t].p)*day[t].b for t in 1..T)
    - min(sum(day[t].a for t in 1..T), sum(day[t].b for t in 1..T)) <= R
  regime 0 < R < T/4
}
paradigm Drawn(T: nat) extends Weighted(T) {
  protocol {
    step day[t in 1..T] {
      choose p: real where 0 <= p <= 1
      pick a: real, b: real where 0 <= a <= 1, 0 <= b <= 1
      coin left with p
      show a, b
    }
  }
  objective sum(ite(day[t].left, day[t].a, day[t].b) for t in 1..T) - min(sum(day[t].a for t in 1..T), sum(day[t].b for t in 1..T)) <= R
  regime R > 0
}

# The better expert's total is on both sides, and drops out.
# expect: proved
reduction draw_an_expert(T: nat, beta: real): Drawn(T) <= Weighted(T) {
  given 0 < beta < 1
  compile { day[t] from d = day[t] }
  likely luck: sum(ite(day[t].d.left, day[t].a, day[t].b) - (day[t].p*day[t].a + (1 - day[t].p)*day[t].b) for t in 1..T)
    <= sqrt(T*log(1/beta)/2) fails beta
  threshold R = R + sqrt(T*log(1/beta)/2)
  confidence delta = delta + beta
}

paradigm EachExpert(T: nat) extends Weighted(T) {
  objective expected sum((1 - day[t].p)*(day[t].b - day[t].a) for t in 1..T) <= R
  objective expected sum(day[t].p*(day[t].a - day[t].b) for t in 1..T) <= S
  regime 0 < R < T/4, 0 < S < T/4
}
paradigm SeldomShown(T: nat, rho: real) extends EachExpert(T) {
  given 0 < rho <= 1
  protocol {
    step day[t in 1..T] {
      choose p: real where 0 <= p <= 1
      pick a: real, b: real where 0 <= a <= 1, 0 <= b <= 1
      coin seen with rho
      show u = ite(seen, a, 0), v = ite(seen, b, 0)
    }
  }
  regime R > 0, S > 0
}

# Each objective needs just one of the solver's two.
# expect: proved
reduction label_efficient(T: nat, rho: real): SeldomShown(T, rho) <= EachExpert(T) {
  compile { day[t] from d = day[t] { show a = d.u, b = d.v } }
  threshold R = R/rho, S = S/rho
}

paradigm Tester(q: nat, a: real) extends Agnostic {
  given q >= 1, 0 < a <= 1/4
  protocol {
    step test[t in 1..q] {
      choose g: hypothesis
      pick ok: bool where (risk(g, D) <= a implies ok), (risk(g, D) >= 4*a implies not ok)
      show ok
    }
  }
}

# One of the two tails must be strict.
# expect: proved
reduction test_by_sampling(q: nat, n: nat, a: real, beta: real): Agnostic <= Tester(q, a) {
  given 0 < beta < 1, q >= 1, n*a >= 3*log(2*q/beta)
  compile {
    test[t] from v[i in 1..n] = next sample {
      let errors = sum(loss(g, v[i].x, v[i].y) for i in 1..n)
      show ok = errors <= 2*a*n
    }
  }
  likely accepts for t in 1..q: risk(test[t].g, D) <= a implies test[t].errors <= 2*a*n fails beta/(2*q)
  likely rejects for t in 1..q: risk(test[t].g, D) >= 4*a implies test[t].errors > 2*a*n fails beta/(2*q)
  confidence delta = delta + beta
  overhead (1, n*q)
}

paradigm SmallSquare(top: real) extends MeanSquare { given 0 < top <= 1; regime 0 < eps < top }

# expect: proved
reduction chebyshev(beta: real): Agnostic <= SmallSquare(beta) {
  given 0 < beta < 1
  likely near: abs(risk(h, D) - best(D)) <= sqrt(eps/beta) fails beta
  threshold eps = sqrt(eps/beta)
  confidence delta = beta
}

# expect: undecided refuted
reduction chebyshev_without_root(beta: real): Agnostic <= SmallSquare(beta) {
  given 0 < beta < 1
  likely near: risk(h, D) - best(D) <= eps/beta fails beta
  threshold eps = eps/beta
  confidence delta = beta
}

# The best risk stands on the right of the line.
# expect: proved
reduction markov_on_the_excess: Agnostic <= MeanAgnosticBelow(1/2) {
  likely near: risk(h, D) <= best(D) + sqrt(eps) fails sqrt(eps)
  threshold eps = sqrt(eps)
  confidence delta = sqrt(eps)
}

# That k and n are at least 1 follows from the logs.
# expect: proved
reduction boost_in_bits(k: nat, n: nat, gamma: real, beta: real): Agnostic <= AgnosticBelow(1/3) {
  given 0 < beta < 1, 0 < gamma <= 1/3, k >= log2(2/beta), n >= log(4*k/beta)/(2*gamma^2), delta <= 1/2
  runs r in 1..k
  compile {
    sample[r, i] from next sample
    take v[i in 1..n] = next sample
    let score[r in 1..k] = mean(loss(h[r], v[i].x, v[i].y) for i in 1..n)
    output h[argmin(score[r] for r in 1..k)]
  }
  likely lucky: any(succeeds(r) for r in 1..k) fails beta/2
  likely close: max(abs(score[r] - risk(h[r], D)) for r in 1..k) <= gamma fails beta/2
  threshold eps = eps + 2*gamma
  confidence delta = beta
  overhead (k, n)
}

paradigm WorstClient(k: nat) {
  given k >= 1
  environment Q[1..k]: task
  protocol {
    step batch[i in 1..floor(M/k), j in 1..k] { draw x, y from Q[j]; show x, y; charge 1 }
    step model[j in 1..k] { choose g: hypothesis }
  }
  objective expected max(risk(model[j].g, Q[j]) - best(Q[j]) for j in 1..k) <= eps
  regime 0 < eps < 1
}

# The mean of a maximum is not the maximum of the means.
# expect: undecided refuted
reduction worst_as_each(k: nat): WorstClient(k) <= MeanAgnostic {
  runs r in 1..k
  embed D = Q[r]
  compile { sample[r, i] from batch[i, r]; take o[j in 1..k] = model[j]; answer o[j in 1..k].g = h[j] }
  overhead (k, 0)
}
