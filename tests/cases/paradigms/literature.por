# More relations between the settings of field.por, beside their near misses.

import field

paradigm Contaminated(Q: task, eta: real) extends Sup {
  given 0 <= eta < 1
  protocol {
    step sample[i in 1..M] { draw a, b from D; draw u, v from Q; coin bad with eta; show x = ite(bad, u, a), y = ite(bad, v, b); charge 1 }
  }
}
paradigm Mixture(Q: task, eta: real) extends Sup {
  given 0 <= eta < 1
  protocol { step sample[i in 1..M] { coin bad with eta; draw x, y from ite(bad, Q, D); show x, y; charge 1 } }
}
paradigm Missing(blank: label, p: real) extends Sup {
  given 0 < p <= 1
  protocol { step sample[i in 1..M] { draw x, clean from D; coin seen with p; show x, seen, y = ite(seen, clean, blank); charge 1 } }
}
paradigm ClassNoise(pos: label, a: real, b: real) extends Sup {
  given binary, 0 <= a < 1/2, 0 <= b < 1/2
  protocol {
    step sample[i in 1..M] { draw x, clean from D; coin wrong with ite(clean == pos, a, b); show x, y = ite(wrong, flip(clean), clean); charge 1 }
  }
}
paradigm NoisyActive(n: nat, eta: real) extends Active(n) {
  given binary, 0 <= eta < 1/2
  protocol {
    step pool[i in 1..n*M] { draw x, y from D; show x }
    step query[q in 1..M] { choose k in 1..n*M; coin wrong with eta; show y = ite(wrong, flip(pool[k].y), pool[k].y); charge 1 }
  }
}
paradigm NoisyDemand(n: nat, eta: real) extends OnDemand(n) {
  given binary, 0 <= eta < 1/2
  protocol {
    step sample[i in 1..M] { choose j in 1..n; draw x, clean from D[j]; coin wrong with eta; show x, y = ite(wrong, flip(clean), clean); charge 1 }
  }
}
paradigm NoisyOnline(eta: real) extends Online {
  given binary, 0 <= eta < 1/2
  protocol {
    step round[t in 1..M] { draw x, y from D; show x; choose guess: label; coin wrong with eta; show told = ite(wrong, flip(y), y); charge 1 }
  }
}
paradigm Efficient(blank: label, p: real) extends Online {
  given 0 <= p <= 1
  protocol {
    step round[t in 1..M] { draw x, y from D; show x; choose guess: label; coin seen with p; show seen, told = ite(seen, y, blank); charge 1 }
  }
}
paradigm Selective(blank: label) extends Sup {
  protocol { step stream[i in 1..M] { draw x, y from D; show x; choose ask: bool; show told = ite(ask, y, blank); charge ite(ask, 1, 0) } }
}
paradigm OnlineThenOutput extends Online { objective risk(h, D) <= eps }
paradigm Snapshots extends Sup {
  protocol { step round[t in 1..M] { choose g: hypothesis; draw x, y from D; show x, y; charge 1 } }
  objective mean(risk(round[t].g, D) for t in 1..M) <= eps
}
paradigm LastSnapshot extends Snapshots { objective ite(M >= 1, risk(round[M].g, D), 1) <= eps }
paradigm EverySnapshot extends Snapshots { objective for t in 1..M: risk(round[t].g, D) <= eps; objective ite(M == 0, 1, 0) <= eps }
assume larger_ball(g: hypothesis, D: task, a: real, b: real): a <= b implies robust_risk(g, D, a) <= robust_risk(g, D, b)
assume covers_itself(S: task, W: real): W >= 1 implies covers(S, S, W)
assume class_is_part(D: task): class_best(D) >= best(D)

# expect: proved
reduction semi_by_active(n: nat): Semi(n) <= Semi(0)
# expect: refuted overhead
reduction more_unlabelled(n: nat): Semi(n) <= Semi(n + 1)
# expect: proved
reduction double_unlabelled(n: nat): Semi(n) <= Semi(2*n) { overhead (2, 0) }
# expect: proved
reduction marks_from_labels(pos: label, c: real): Sup <= PositiveUnlabelled(pos, c) {
  compile { sample[i] from s = sample[i] { coin t with c; show marked = (t and s.y == pos) } }
}
# expect: proved
reduction labels_from_marks(pos: label): PositiveUnlabelled(pos, 1) <= Sup {
  given binary
  compile { sample[i] from s = sample[i] { show y = ite(s.marked, pos, flip(pos)) } }
}
# expect: refuted compiler.law
reduction labels_from_few_marks(pos: label, c: real): PositiveUnlabelled(pos, c) <= Sup {
  given binary
  compile { sample[i] from s = sample[i] { show y = ite(s.marked, pos, flip(pos)) } }
}
# expect: proved
reduction marks_as_class_noise(pos: label, c: real): PositiveUnlabelled(pos, c) <= ClassNoise(pos, 1 - c, 0) {
  compile { sample[i] from s = sample[i] { show y = ite(s.marked, pos, flip(pos)) } }
}
# expect: proved
reduction equal_class_noise(pos: label, eta: real): Noisy(eta) <= ClassNoise(pos, eta, eta)
# expect: proved
reduction level_class_noise(pos: label, a: real, b: real): ClassNoise(pos, a, b) <= Noisy(a / (1 + a - b)) {
  given b <= a
  compile { sample[i] from s = sample[i] { coin c with (a - b) / (1 + a - b); show y = ite(c, pos, s.y) } }
}
# expect: proved
reduction shift_by_source(W: real): Shift(W) <= SupBelow(1 / (2*W)) { embed D = S; threshold eps = W * eps }
# expect: refuted threshold.transfer
reduction shift_for_free(W: real): Shift(W) <= Sup { embed D = S }
# expect: proved
reduction no_shift(W: real): Sup <= Shift(W) { embed S = D, T = D }
# expect: refuted embedding
reduction no_divergence(d: real, l: real): Sup <= Adapt(d, l) { embed S = D, T = D; compile { sample[i] from next sample; unlabelled[i] from next sample } overhead (2, 0) }
# expect: proved
reduction personal_by_shared(n: nat): Personalised(n) <= Collaborative(n) { compile { hand_over[j] from d = deliver[j] { answer d.g = commit.g } } }
# expect: refuted threshold.transfer
reduction personal_by_output(n: nat): Personalised(n) <= OnDemand(n)
# expect: refuted threshold.transfer
reduction shared_by_first(n: nat): OnDemand(n) <= Personalised(n) { compile { output deliver[1].g } }
# expect: proved
reduction shared_by_commit(n: nat): OnDemand(n) <= Collaborative(n) { compile { output commit.g } }
# expect: proved
reduction one_player: Sup <= Personalised(1) { embed D[j] = D; compile { output deliver[1].g } }
# expect: proved
reduction heads_reversed(n: nat): TaskIncremental(n) <= DomainIncremental(n) { compile { hand_over[j] from t = head[n + 1 - j] { answer t.g = commit.g } } }
# expect: proved
reduction random_by_massart(eta: real): Noisy(eta) <= Massart(eta) { embed D = D, adversary = 0 }
# expect: refuted compiler.law
reduction massart_by_random(eta: real): Massart(eta) <= Noisy(eta)
# expect: proved
reduction massart_simulated(eta: real): Sup <= Massart(eta) {
  embed D = D, adversary = 7
  compile { sample[i] from s = sample[i] { coin c with eta * noise_share(7, s.x); show y = ite(c, flip(s.y), s.y) } }
}
# expect: proved
reduction more_private(weak: real, strong: real): RandomisedResponse(weak) <= RandomisedResponse(strong) {
  given strong <= weak
  compile {
    sample[i] from s = sample[i] {
      coin again with (1/(1 + exp(strong)) - 1/(1 + exp(weak))) / (1 - 2/(1 + exp(weak)))
      show y = ite(again, flip(s.y), s.y)
    }
  }
}
# expect: proved
reduction noisy_by_response(eta: real): Noisy(eta) <= RandomisedResponse(log((1 - eta)/eta)) { given eta > 0 }
# expect: refuted compiler.law
reduction response_misread(level: real): RandomisedResponse(level) <= Noisy(exp(-level)/2)
# expect: refuted threshold.transfer
reduction proper_by_improper: Proper <= Improper { threshold eps = eps, outside = 0 }
# expect: proved
reduction improper_by_agnostic: Improper <= Agnostic
# expect: proved
reduction plain_by_robust(radius: real): Sup <= Robust(radius)
# expect: refuted threshold.transfer
reduction robust_by_plain(radius: real): Robust(radius) <= Sup
# expect: proved
reduction smaller_ball(a: real, b: real): Robust(a) <= Robust(b) { given a <= b }
# expect: proved
reduction more_shots(k: nat): FewShot(k + 1) <= FewShot(k)
# expect: refuted compiler.law
reduction decoy_last(Q: task): Sup <= TwoCandidates(Q) { compile { sample[i] from s = sample[i] { draw u, d from Q; show first = s.y, second = d } } }
# expect: proved
reduction apples_from_labels(good: label): Online <= AppleTasting(good) {
  compile { round[t] from r = round[t] { show tasty = (guess == good and r.y == good) } }
}
# expect: proved
reduction apples_from_bandit(good: label): Bandit <= AppleTasting(good) { compile { round[t] from r = round[t] { show tasty = (guess == good and r.correct) } } }
# expect: refuted compiler.law
reduction labels_from_apples(good: label): AppleTasting(good) <= Online {
  given binary
  compile { round[t] from r = round[t] { show y = ite(r.tasty, good, flip(good)) } }
}
# expect: proved
reduction online_by_delayed(d: nat): Online <= Delayed(d) { compile { feedback[t, s] from round[s]; leftover[s] from round[s] } }
# expect: proved
reduction no_delay: Delayed(0) <= Online { compile { round[t] from round[t], feedback[t, t] } }
# expect: proved
reduction longer_delay(d: nat, e: nat): Delayed(d) <= Delayed(d + e) {
  compile {
    feedback[t, s] from feedback[s + d, s]
    leftover[s] when s + d <= M from feedback[s + d, s]
    leftover[s] when s + d > M from leftover[s]
  }
}
# expect: refuted threshold.transfer
reduction online_by_cloning: Online <= Demonstrations { embed D = D, reward = 0 }
# expect: proved
reduction membership_by_examples: Membership <= RealizableSup { overhead (2, 0) }
# expect: refuted compiler.independence
reduction membership_simulated: Membership <= Membership { compile { ask[i] { show y = value_at(concept, point) } } }
# expect: proved
reduction membership_itself: Membership <= Membership
# expect: proved
reduction contaminate(Q: task, eta: real): Sup <= Contaminated(Q, eta) {
  compile { sample[i] from s = sample[i] { draw u, v from Q; coin c with eta; show x = ite(c, u, s.x), y = ite(c, v, s.y) } }
}
# expect: proved
reduction contaminate_more(Q: task, low: real, high: real): Contaminated(Q, low) <= Contaminated(Q, high) {
  given low <= high
  compile { sample[i] from s = sample[i] { draw u, v from Q; coin c with (high - low)/(1 - low); show x = ite(c, u, s.x), y = ite(c, v, s.y) } }
}
# expect: refuted compiler.law
reduction contaminate_too_little(Q: task, low: real, high: real): Contaminated(Q, low) <= Contaminated(Q, high) {
  given low <= high
  compile { sample[i] from s = sample[i] { draw u, v from Q; coin c with high - low; show x = ite(c, u, s.x), y = ite(c, v, s.y) } }
}
# expect: proved
reduction mix(Q: task, eta: real): Sup <= Mixture(Q, eta) {
  compile { sample[i] from s = sample[i] { draw u, v from Q; coin c with eta; show x = ite(c, u, s.x), y = ite(c, v, s.y) } }
}
# expect: proved
reduction mixture_as_contamination(Q: task, eta: real): Mixture(Q, eta) <= Contaminated(Q, eta)
# expect: proved
reduction contamination_as_mixture(Q: task, eta: real): Contaminated(Q, eta) <= Mixture(Q, eta)
# expect: proved
reduction mix_more(Q: task, low: real, high: real): Mixture(Q, low) <= Mixture(Q, high) {
  given low <= high
  compile { sample[i] from s = sample[i] { draw u, v from Q; coin c with (high - low)/(1 - low); show x = ite(c, u, s.x), y = ite(c, v, s.y) } }
}
# expect: refuted compiler.law
reduction mix_too_little(Q: task, low: real, high: real): Mixture(Q, low) <= Mixture(Q, high) {
  given low <= high
  compile { sample[i] from s = sample[i] { draw u, v from Q; coin c with high - low; show x = ite(c, u, s.x), y = ite(c, v, s.y) } }
}
# expect: proved
reduction hide_more(blank: label, low: real, high: real): Missing(blank, high) <= Missing(blank, low) {
  given low <= high
  compile { sample[i] from s = sample[i] { coin c with low/high; show seen = (c and s.seen), y = ite(c, s.y, blank) } }
}
# expect: refuted compiler.law
reduction hide_only_the_flag(blank: label, low: real, high: real): Missing(blank, high) <= Missing(blank, low) {
  given low <= high
  compile { sample[i] from s = sample[i] { coin c with low/high; show seen = (c and s.seen) } }
}
# expect: proved
reduction noisier_queries(n: nat, low: real, high: real): NoisyActive(n, low) <= NoisyActive(n, high) {
  given low <= high
  compile { query[q] from s = query[q] { coin again with (high - low)/(1 - 2*low); show y = ite(again, flip(s.y), s.y) } }
}
# expect: refuted compiler.law
reduction noise_repeats(n: nat, eta: real): Noisy(eta) <= NoisyActive(n, eta) { compile { pool[i] from sample[i]; query[q] from sample[k] } overhead (n, 0) }
# expect: proved
reduction noisier_demand(n: nat, low: real, high: real): NoisyDemand(n, low) <= NoisyDemand(n, high) {
  given low <= high
  compile { sample[i] from s = sample[i] { coin again with (high - low)/(1 - 2*low); show y = ite(again, flip(s.y), s.y) } }
}
# expect: proved
reduction noisier_rounds(low: real, high: real): NoisyOnline(low) <= NoisyOnline(high) {
  given low <= high
  compile { round[t] from s = round[t] { coin again with (high - low)/(1 - 2*low); show told = ite(again, flip(s.told), s.told) } }
}
# expect: proved
reduction rarer_labels(blank: label, low: real, high: real): Efficient(blank, high) <= Efficient(blank, low) {
  given 0 < high, low <= high
  compile { round[t] from s = round[t] { coin c with low/high; show seen = (c and s.seen), told = ite(c, s.told, blank) } }
}
# expect: proved
reduction always_ask(blank: label): Selective(blank) <= Sup { compile { sample[i] from s = stream[i] { answer s.ask = true; show y = s.told } } }
# expect: refuted compiler.law
reduction never_told(blank: label): Selective(blank) <= Sup { compile { sample[i] from s = stream[i] { show y = s.told } } }
# expect: proved
reduction ask_for_free(blank: label): Sup <= Selective(blank) { compile { stream[i] from s = sample[i] { show told = ite(ask, s.y, blank) } } }
# expect: proved
reduction batch_in_rounds: OnlineThenOutput <= Sup { compile { sample[i] from round[i] } }
# expect: refuted threshold.transfer
reduction online_to_batch: Sup <= Online { compile { round[t] from sample[t] } }
# expect: refuted threshold.transfer
reduction last_of_average: LastSnapshot <= Snapshots
# expect: proved
reduction average_of_every: Snapshots <= EverySnapshot
# expect: proved
reduction last_of_every: LastSnapshot <= EverySnapshot
# expect: proved
reduction output_last: Sup <= LastSnapshot { compile { round[t] from sample[t]; output ite(M >= 1, round[M].g, h) } }
# expect: refuted threshold.transfer
reduction output_missing: Sup <= LastSnapshot { compile { round[t] from sample[t]; output round[M].g } }
