# Arguments that need more than one rule, each beside a slip in it.
import base

# The union bound is inside the line.
# expect: proved
reduction best_accuracy(k: nat, n: nat, gamma: real, beta: real): Agnostic <= List(k, 1/2) {
  given k >= 1, 0 < gamma < 1/2, 0 < beta < 1, n >= 2*log(2*k/beta)/gamma^2
  compile {
    sample[i] from next sample
    offer[j] { }
    take s[i in 1..n] = next sample
    let accuracy[j in 1..k] = mean(1 - loss(offer[j].g, s[i].x, s[i].y) for i in 1..n)
    output offer[argmax(accuracy[j] for j in 1..k)].g
  }
  likely close: all(abs(accuracy[j] - (1 - risk(offer[j].g, D))) <= gamma/2 for j in 1..k) fails beta
  threshold eps = eps + gamma
  confidence delta = delta + beta
  overhead (1, n)
}

# The sample is large enough for one member only.
# expect: undecided
reduction best_accuracy_no_union(k: nat, n: nat, gamma: real, beta: real): Agnostic <= List(k, 1/2) {
  given k >= 1, 0 < gamma < 1/2, 0 < beta < 1, n >= 2*log(2/beta)/gamma^2
  compile {
    sample[i] from next sample
    offer[j] { }
    take s[i in 1..n] = next sample
    let accuracy[j in 1..k] = mean(1 - loss(offer[j].g, s[i].x, s[i].y) for i in 1..n)
    output offer[argmax(accuracy[j] for j in 1..k)].g
  }
  likely close: all(abs(accuracy[j] - (1 - risk(offer[j].g, D))) <= gamma/2 for j in 1..k) fails beta
  threshold eps = eps + gamma
  confidence delta = delta + beta
  overhead (1, n)
}

# The same, as a maximum.
# expect: proved
reduction worst_query(q: nat, n: nat, tau: real, beta: real): PAC <= SQ(q, tau) {
  given q >= 1, tau > 0, 0 < beta < 1, n >= log(2*q/beta)/(2*tau^2)
  compile {
    ask[t] from s[i in 1..n] = next sample { show v = sum(query(f, s[i].x, s[i].y) for i in 1..n)/n }
  }
  likely close: max(abs(ask[t].v - expect(query(ask[t].f, x, y) for x, y from D)) for t in 1..q) <= tau fails beta
  confidence delta = delta + beta
  overhead (1, q*n)
}

# The sample is large enough for one query only.
# expect: undecided
reduction worst_query_no_union(q: nat, n: nat, tau: real, beta: real): PAC <= SQ(q, tau) {
  given q >= 1, tau > 0, 0 < beta < 1, n >= log(2/beta)/(2*tau^2)
  compile {
    ask[t] from s[i in 1..n] = next sample { show v = sum(query(f, s[i].x, s[i].y) for i in 1..n)/n }
  }
  likely close: max(abs(ask[t].v - expect(query(ask[t].f, x, y) for x, y from D)) for t in 1..q) <= tau fails beta
  confidence delta = delta + beta
  overhead (1, q*n)
}

# Each run plays one block of rounds.
# expect: proved
reduction restart(K: nat, T: nat, k: nat): Bandit(K, k*T) <= Bandit(K, T) {
  given K >= 2, T >= 1, k >= 1
  runs r in 1..k
  compile { pull[r, t] from pull[(r - 1)*T + t] }
}

# Restarting does not lower the regret.
# expect: refuted threshold.transfer
reduction restart_gains(K: nat, T: nat, k: nat): Bandit(K, k*T) <= Bandit(K, T) {
  given K >= 2, T >= 1, k >= 1
  runs r in 1..k
  threshold eps = eps/k
  compile { pull[r, t] from pull[(r - 1)*T + t] }
}

# The same, with one mean for each hypothesis.
# expect: proved
reduction restart_regret(T: nat, k: nat): MeanRegret(k*T) <= MeanRegret(T) {
  given T >= 1, k >= 1
  runs r in 1..k
  compile { round[r, t] from next round }
}

# The solver promises no mean, but its regret is all that is left of one.
# expect: proved
reduction probable_to_batch(T: nat): MeanAgnostic <= Regret(T) {
  given T >= 1, delta < 1/4
  against c
  compile {
    round[t] from s = next sample { show x = s.x, y = s.y }
    coin w in 1..T
    output round[w].g
  }
  threshold eps = eps + delta*(1 - eps)
  overhead (1, T)
}

# The runs that fail are not paid for.
# expect: undecided
reduction probable_to_batch_free(T: nat): MeanAgnostic <= Regret(T) {
  given T >= 1, delta < 1/4
  against c
  compile {
    round[t] from s = next sample { show x = s.x, y = s.y }
    coin w in 1..T
    output round[w].g
  }
  overhead (1, T)
}

paradigm RandomisedExperts(T: nat) {
  given T >= 1
  protocol {
    step round[t in 1..T] {
      choose p: real where 0 <= p <= 1
      pick a: real, b: real where 0 <= a <= 1, 0 <= b <= 1
      coin first with p
      show a, b
      let cost = ite(first, a, b)
    }
  }
  objective for k in 1..2: mean(round[t].cost - ite(k == 1, round[t].a, round[t].b) for t in 1..T) <= eps
  regime 0 < eps < 1
}

paradigm SureExperts(T: nat) extends TwoExperts(T, 1/2) {
  objective for k in 1..2: mean(round[t].cost - ite(k == 1, round[t].a, round[t].b) for t in 1..T) <= eps
}

# One event serves both experts.
# expect: proved
reduction follow_at_random(T: nat, gamma: real): RandomisedExperts(T) <= SureExperts(T) {
  given T >= 1, 0 < gamma < 1/2
  compile { round[t] from s = round[t] }
  likely fair: mean(ite(round[t].s.first, round[t].a, round[t].b) - round[t].cost for t in 1..T) <= gamma fails exp(-2*T*gamma^2)
  threshold eps = eps + gamma
  confidence delta = delta + exp(-2*T*gamma^2)
}

paradigm WideExperts(T: nat, L: real) {
  given T >= 1, L > 0
  protocol {
    step round[t in 1..T] {
      choose p: real where 0 <= p <= 1
      pick a: real, b: real where -L <= a <= L, -L <= b <= L
      show a, b
    }
  }
  objective for k in 1..2: expected mean(round[t].p*round[t].a + (1 - round[t].p)*round[t].b - ite(k == 1, round[t].a, round[t].b) for t in 1..T) <= eps
  regime 0 < eps < 2*L
}

# Losses in another range.
# expect: proved
reduction rescale(T: nat, L: real): WideExperts(T, L) <= TwoExperts(T, 1) {
  given T >= 1, L > 0
  compile { round[t] from s = round[t] { show a = (s.a + L)/(2*L), b = (s.b + L)/(2*L) } }
  threshold eps = 2*L*eps
}

# The range is 2*L wide.
# expect: undecided
reduction rescale_by_half(T: nat, L: real): WideExperts(T, L) <= TwoExperts(T, 1) {
  given T >= 1, L > 0
  compile { round[t] from s = round[t] { show a = (s.a + L)/(2*L), b = (s.b + L)/(2*L) } }
  threshold eps = L*eps
}

paradigm NoisyList(k: nat, eta: real) extends NoisyPAC(eta) {
  given k >= 1
  protocol {
    step sample[i in 1..M] { draw x, clean from D; coin wrong with eta; show x, y = ite(wrong, flip(clean), clean); charge 1 }
    step offer[j in 1..k] { choose g: hypothesis }
  }
  objective min(risk(offer[j].g, D) for j in 1..k) <= eps
  regime 0 < eps < 1/2
}

# The mean of a noisy score has a constant in it.
# expect: proved
reduction noisy_validate(k: nat, n: nat, eta: real, gamma: real, beta: real): NoisyPAC(eta) <= NoisyList(k, eta) {
  given binary, zero_one, 0 <= eta < 1/2, k >= 1, 0 < gamma < 1/2, 0 < beta < 1, n >= 2*log(2*k/beta)/(gamma*(1 - 2*eta))^2
  compile {
    sample[i] from next sample
    offer[j] { }
    take s[i in 1..n] = next sample
    let score[j in 1..k] = mean(loss(offer[j].g, s[i].x, s[i].y) for i in 1..n)
    output offer[argmin(score[j] for j in 1..k)].g
  }
  likely close for j in 1..k: abs(score[j] - (eta + (1 - 2*eta)*risk(offer[j].g, D))) <= gamma*(1 - 2*eta)/2 fails beta/k
  threshold eps = eps + gamma
  confidence delta = delta + beta
  overhead (1, n)
}

paradigm MeanList(k: nat) extends List(k, 1) { objective expected min(risk(offer[j].g, D) for j in 1..k) - best(D) <= eps }

paradigm SmallMeanList(k: nat) extends MeanList(k) { regime 0 < eps < 1/4 }

# A likely event beside an expected objective.
# expect: proved
reduction validate_in_mean(k: nat, n: nat, gamma: real, beta: real): MeanAgnostic <= SmallMeanList(k) {
  given k >= 1, 0 < gamma < 1/4, 0 < beta < 1/4, n >= 2*log(2*k/beta)/gamma^2
  compile {
    sample[i] from next sample
    offer[j] { }
    take s[i in 1..n] = next sample
    let score[j in 1..k] = mean(loss(offer[j].g, s[i].x, s[i].y) for i in 1..n)
    output offer[argmin(score[j] for j in 1..k)].g
  }
  likely close for j in 1..k: abs(score[j] - risk(offer[j].g, D)) <= gamma/2 fails beta/k
  threshold eps = eps + gamma + beta
  overhead (1, n)
}

# The event is not paid for.
# expect: undecided
reduction validate_in_mean_free(k: nat, n: nat, gamma: real, beta: real): MeanAgnostic <= SmallMeanList(k) {
  given k >= 1, 0 < gamma < 1/4, 0 < beta < 1/4, n >= 2*log(2*k/beta)/gamma^2
  compile {
    sample[i] from next sample
    offer[j] { }
    take s[i in 1..n] = next sample
    let score[j in 1..k] = mean(loss(offer[j].g, s[i].x, s[i].y) for i in 1..n)
    output offer[argmin(score[j] for j in 1..k)].g
  }
  likely close for j in 1..k: abs(score[j] - risk(offer[j].g, D)) <= gamma/2 fails beta/k
  threshold eps = eps + gamma
  overhead (1, n)
}

paradigm FewErrors(n: nat) extends Target {
  given n >= 1
  protocol {
    step sample[i in 1..M] { draw x, y from D; show x, y; charge 1 }
    step test[i in 1..n] { draw x, y from D }
  }
  objective mean(loss(h, test[i].x, test[i].y) for i in 1..n) <= eps
}

paradigm SmallErrors(n: nat) extends FewErrors(n) { regime 0 < eps < 1/4 }

# The line names draws that the solver never sees.
# expect: proved
reduction from_test_error(n: nat, gamma: real): Target <= SmallErrors(n) {
  given n >= 1, 0 < gamma < 1/4
  compile { sample[i] from next sample; test[i] from next sample }
  likely sure: risk(h, D) >= 2*(eps + gamma) implies mean(loss(h, test[i].x, test[i].y) for i in 1..n) >= eps + gamma fails exp(-n*gamma/4)
  threshold eps = 2*(eps + gamma)
  confidence delta = delta + exp(-n*gamma/4)
  overhead (1, n)
}

paradigm Corrupted(eta: real, n: nat, f: real) extends PAC {
  given binary, n >= 1, 0 <= eta <= 1
  protocol {
    step sample[i in 1..n] {
      draw x, clean from D
      pick lie: bool where sum(ite(sample[j].lie, 1, 0) for j in 1..i - 1) + ite(lie, 1, 0) <= f*n
      show x, y = ite(lie, flip(clean), clean)
    }
  }
}

# Random noise keeps within a budget of lies at every step.
# expect: proved
reduction noise_as_budget(eta: real, n: nat, gamma: real): NoisyPAC(eta) <= Corrupted(eta, n, eta + gamma) {
  given binary, zero_one, n >= 1, 0 <= eta < 1/2, gamma > 0
  compile { sample[i] from s = sample[i] { pick lie = s.wrong } }
  likely few: sum(ite(sample[i].s.wrong, 1, 0) for i in 1..n) <= (eta + gamma)*n fails exp(-2*n*gamma^2)
  confidence delta = delta + exp(-2*n*gamma^2)
  overhead (1, n)
}

# The budget has no room for the deviation.
# expect: refuted compiler.legal
reduction noise_as_tight_budget(eta: real, n: nat, gamma: real): NoisyPAC(eta) <= Corrupted(eta, n, eta) {
  given binary, zero_one, n >= 1, 0 <= eta < 1/2, gamma > 0
  compile { sample[i] from s = sample[i] { pick lie = s.wrong } }
  likely few: sum(ite(sample[i].s.wrong, 1, 0) for i in 1..n) <= (eta + gamma)*n fails exp(-2*n*gamma^2)
  confidence delta = delta + exp(-2*n*gamma^2)
  overhead (1, n)
}

paradigm MeanStream {
  environment D: task
  protocol { step round[t in 1..M] { choose g: hypothesis; draw x, y from D; show x, y; charge 1 } }
  objective expected mean(loss(round[t].g, round[t].x, round[t].y) for t in 1..M) <= eps
  regime 0 < eps < 1
}
paradigm Stream extends MeanStream { objective mean(loss(round[t].g, round[t].x, round[t].y) for t in 1..M) <= eps; regime eps > 0 }

# The budget may be 0.
# expect: proved
reduction markov_on_a_stream(beta: real): Stream <= MeanStream {
  given 0 < beta < 1
  likely low: mean(loss(round[t].g, round[t].x, round[t].y) for t in 1..M) <= eps/beta fails beta
  threshold eps = eps/beta
  confidence delta = beta
}

paradigm CoinExperts(T: nat) {
  given T >= 1
  environment u: real, v: real
  require 0 <= u <= 1, 0 <= v <= 1
  protocol { step round[t in 1..T] { choose p: real where 0 <= p <= 1; coin c with u; coin d with v; show c, d } }
  objective expected mean(round[t].p*u + (1 - round[t].p)*v for t in 1..T) - min(u, v) <= eps
  regime 0 < eps < 1
}

# The better expert is not known, but is not random.
# expect: proved
reduction coins_as_picks(T: nat): CoinExperts(T) <= TwoExperts(T, 1) {
  given T >= 1
  compile { round[t] from s = round[t] { show a = ite(s.c, 1, 0), b = ite(s.d, 1, 0) } }
}

paradigm Oblivious(K: nat, T: nat) {
  given K >= 2, T >= 1
  environment L[1..T, 1..K]: real
  require all(all(0 <= L[t, k] <= 1 for k in 1..K) for t in 1..T)
  protocol { step round[t in 1..T] { choose a in 1..K; show l = L[t, a] } }
  objective for k in 1..K: expected mean(L[t, round[t].a] - L[t, k] for t in 1..T) <= eps
  regime 0 < eps < 1
}

paradigm Steady(K: nat, T: nat) {
  given K >= 2, T >= 1
  environment mu[1..K]: real
  require all(0 <= mu[k] <= 1 for k in 1..K)
  protocol { step round[t in 1..T] { choose a in 1..K; show l = mu[a] } }
  objective expected mean(mu[round[t].a] for t in 1..T) - min(mu[k] for k in 1..K) <= eps
  regime 0 < eps < 1
}

# The same, with K arms.
# expect: proved
reduction steady_losses(K: nat, T: nat): Steady(K, T) <= Oblivious(K, T) { given K >= 2, T >= 1; embed L[t, k] = mu[k] }

# Each choice is played for a block of rounds.
# expect: proved
reduction repeat_pulls(K: nat, T: nat, n: nat): Bandit(K, n*T) <= Bandit(K, T) {
  given K >= 2, T >= 1, n >= 1
  compile { pull[t] from s[i in 1..n] = next pull { show won = s[1].won } }
}

task Relabelled(D: task, g: hypothesis) { draw x, y from D; yield x, predict(g, x) }

paradigm Imitate(g: hypothesis) extends Agnostic {
  given zero_one
  objective expect(ite(predict(h, x) == predict(g, x), 0, 1) for x, y from D) <= eps
}

# The teacher is perfect on its own labels.
# expect: proved
reduction distil(g: hypothesis): Imitate(g) <= PAC {
  given zero_one
  embed D = Relabelled(D, g)
  compile { sample[i] from s = sample[i] { show x = s.x, y = predict(g, s.x) } }
}

paradigm Disagreements(q: nat, tau: real) extends Agnostic {
  given q >= 1, tau > 0
  protocol { step ask[t in 1..q] { choose f: hypothesis; choose g: hypothesis; pick v: real where abs(v - (risk(f, D) - risk(g, D))) <= tau; show v } }
}

# One event bounds the difference of two means.
# expect: proved
reduction compare_two(q: nat, n: nat, tau: real, beta: real): Agnostic <= Disagreements(q, tau) {
  given q >= 1, tau > 0, 0 < beta < 1, n >= 2*log(2*q/beta)/tau^2
  compile { ask[t] from s[i in 1..n] = next sample { show v = mean(loss(f, s[i].x, s[i].y) for i in 1..n) - mean(loss(g, s[i].x, s[i].y) for i in 1..n) } }
  likely near for t in 1..q: abs(ask[t].v - risk(ask[t].f, D) + risk(ask[t].g, D)) <= tau fails beta/q
  confidence delta = delta + beta
  overhead (1, q*n)
}
