# Mistakes that only a counterexample can expose, most of them beside the valid reduction that they miss.

import base

function distance(D: task, E: task): real
assume near_self(D: task): distance(D, D) == 0
assume symmetric(D: task, E: task): distance(D, E) == distance(E, D)
assume smooth(g: hypothesis, D: task, E: task): risk(g, D) <= risk(g, E) + distance(D, E)

function covers(S: task, T: task, W: real): bool
assume covers_itself(D: task, W: real): W >= 1 implies covers(D, D, W)
assume reweighting(g: hypothesis, S: task, T: task, W: real):
  covers(S, T, W) implies risk(g, T) <= W * risk(g, S)

function share(adversary: real, x: input): real
assume share_range(adversary: real, x: input): 0 <= share(adversary, x) <= 1
assume plain_adversary(x: input): share(0, x) == 1

function robust(g: hypothesis, D: task, radius: real): real
assume robust_centre(g: hypothesis, D: task): robust(g, D, 0) == risk(g, D)
assume robust_grows(g: hypothesis, D: task, r: real, s: real):
  0 <= r <= s implies robust(g, D, r) <= robust(g, D, s)

function gap(x: input, a: label): real
assume gap_range(x: input, a: label): 0 <= gap(x, a) <= 1

function width: nat
assume wide: width >= 7

function predict(g: hypothesis, x: input): label

schedule fair
assume fair_share(j: nat, n: nat, total: nat): fair(j, n, total) >= floor(total / n)

attribute privacy: real
attribute proper: bool

# ---- Paradigms that are not well formed ----

# expect: refuted
paradigm PerHead(n: nat) extends Sup {
  protocol { step sample[i in 1..floor(M / n)] { draw x, y from D; show x, y; charge n } }
}

# expect: refuted
paradigm Gamble extends Sup {
  protocol { step sample[i in 1..M] { draw x, y from D; coin c with 1/1000; show x, y; charge ite(c, 2, 1) } }
}

# A coin moves the cost between two steps, and the total stays within the budget.
# expect: proved
paradigm Seesaw extends Sup {
  protocol { step sample[i in 1..M] { coin c with 1/2; charge ite(c, 1, 0); charge ite(c, 0, 1) } }
}

# expect: refuted
paradigm Menu extends Sup {
  protocol { step buy[i in 1..M] { choose k in 0..40; charge ite(k == 37, 2, 1) } }
}

# expect: refuted
paradigm Refund extends Sup { protocol { step sample[i in 1..M] { charge 1 - floor(i / 20) } } }

# expect: refuted
paradigm Unflippable extends Sup {
  protocol { step sample[i in 1..M] { draw x, y from D; show x, z = flip(y); charge 1 } }
}

# expect: refuted
paradigm Overconfident(eta: real) extends Sup {
  given 0 <= eta <= 0.501
  protocol { step sample[i in 1..M] { coin c with 2*eta; show c; charge 1 } }
}

# expect: refuted
paradigm Drifting extends Sup {
  protocol { step sample[i in 1..M] { coin c with i / 30; show c; charge 1 } }
}

# expect: refuted
paradigm Prophet extends Sup {
  protocol { step sample[i in 1..M] { draw x, y from D; show x, y = sample[M].y; charge 1 } }
}

# expect: refuted
paradigm Lookup extends Sup {
  protocol {
    step pool[i in 1..M] { draw x, y from D; show x }
    step query[q in 1..M] { choose k in 1..M+1; show y = pool[k].y; charge 1 }
  }
}

# expect: refuted
paradigm AnyIndex extends Sup {
  protocol {
    step pool[i in 0..M+5] { draw x, y from D; show x }
    step query { choose k: nat; show y = pool[k].y }
  }
}

# expect: refuted
paradigm NothingToChoose extends Sup { protocol { step pick { choose k in 1..M } } }

# expect: refuted
paradigm LastRound extends Online { objective ite(round[M].guess == round[M].y, 0, 1) <= eps }

# expect: refuted
paradigm Relative extends Sup { objective risk(h, D) / best(D) <= eps }

# expect: refuted
paradigm Hole extends Sup { objective risk(h, D) / (best(D) - 3/7) <= eps }

# expect: refuted
paradigm LogRegime extends Sup { regime log(eps) < 0 }

# expect: refuted
paradigm Fewer(n: nat) extends Trans(n - 1)

# expect: proved
paradigm FewerPhases(n: nat) extends Cont(n - 1)

# expect: refuted
paradigm TwoSplits extends Sup {
  protocol {
    step first[i in 1..alloc(1, 2, M)] { charge 1 }
    step second[i in 1..alloc(2, 3, M)] { charge 1 }
  }
}

# expect: refuted
paradigm UnknownRate extends Sup {
  environment D: task, rate: real
  require rate <= 1/2
  protocol { step sample[i in 1..M] { coin c with rate; show c; charge 1 } }
}

# expect: refuted
paradigm Wide extends Sup { protocol { step sample[i in 1..floor(M / 7)] { charge width } } }

# expect: proved
paradigm Narrow extends Sup { protocol { step sample[i in 1..floor(M / width)] { charge 7 } } }

# ---- Embeddings ----

paradigm Shifted(radius: real) {
  given radius >= 0
  environment S: task, T: task
  require distance(S, T) <= radius
  protocol { step sample[i in 1..M] { draw x, y from S; show x, y; charge 1 } }
  objective risk(h, T) <= eps
  regime eps > 0
}

paradigm Covered(W: real) {
  given W >= 1
  environment S: task, T: task
  require covers(S, T, W)
  protocol { step sample[i in 1..M] { draw x, y from S; show x, y; charge 1 } }
  objective risk(h, T) <= eps
  regime eps > 0
}

paradigm StrictlyShifted(radius: real) extends Shifted(radius) { regime 0 < eps < 1/2 }
paradigm StrictlyCovered(W: real) extends Covered(W) { regime 0 < eps < 1/2 }
paradigm Loose extends Sup { regime eps > 0 }
paradigm Between(low: real, high: real) extends Sup { require low <= best(D) <= high }
paradigm Alike(K: nat) extends Trans(K) { require all(S[j] == T for j in 1..K) }
paradigm AlikeAtFirst(K: nat) extends Trans(K) { require all(S[j] == T for j in 1..min(K, 40)) }
paradigm EasyOnAverage(n: nat, c: real) extends Blind(n) { require mean(best(D[j]) for j in 1..n) <= c }
paradigm EasyEach(n: nat, c: real) extends Blind(n) { require all(best(D[j]) <= c for j in 1..n) }

# expect: proved
reduction wider_radius(r: real): Shifted(r) <= StrictlyShifted(r + 1)

# expect: refuted embedding
reduction tighter_radius(r: real): Shifted(r + 1/1000) <= Shifted(r)

# expect: refuted embedding
reduction tighter_cover(W: real): Covered(2*W) <= Covered(W)

# expect: proved
reduction covered_by_itself(W: real): Loose <= StrictlyCovered(W) { embed S = D, T = D }

# expect: refuted embedding
reduction sliver: Between(0.3, 0.3701) <= Between(0.3, 0.37)

# expect: refuted embedding
reduction late_stranger(K: nat): AlikeAtFirst(K) <= Alike(K)

# expect: refuted embedding
reduction average_is_not_each(n: nat, c: real): EasyOnAverage(n, c) <= EasyEach(n, c)

# expect: proved
reduction each_is_average(n: nat, c: real): EasyEach(n, c) <= EasyOnAverage(n, c)

# expect: refuted embedding
reduction one_source_too_many(K: nat): Trans(K) <= Cont(K + 1) {
  embed D[j] = S[j]
  compile { phase[j, i] when j <= K from source[j, i]; phase[j, i] when j > K from target[i] }
  threshold eps = eps[K + 1]
}

# ---- Laws ----

paradigm Triples extends Sup {
  protocol { step sample[i in 1..M] { coin a with 1/2; coin b with 1/2; coin c with 1/2; show a, b, c; charge 1 } }
}
paradigm Bits extends Sup { protocol { step bit[i in 1..3*M] { coin c with 1/2; show c } } }
paradigm Die(n: nat) extends Sup { given n >= 1; protocol { step roll[i in 1..M] { coin k in 1..n; show k } } }
paradigm Massart(eta: real) extends Sup {
  given binary, 0 <= eta < 1/2
  environment D: task, adversary: real
  protocol {
    step sample[i in 1..M] {
      draw x, clean from D
      coin wrong with eta * share(adversary, x)
      show x, y = ite(wrong, flip(clean), clean)
      charge 1
    }
  }
}
paradigm Response(level: real) extends Sup {
  given binary, level > 0
  protocol {
    step sample[i in 1..M] {
      draw x, clean from D
      coin honest with exp(level) / (1 + exp(level))
      show x, y = ite(honest, clean, flip(clean))
      charge 1
    }
  }
}
paradigm Oracle extends Sup {
  environment D: task, concept: hypothesis, rival: hypothesis
  protocol { step ask[i in 1..M] { choose x: input; show y = predict(concept, x); charge 1 } }
}

# Any two of the three bits are independent.
# expect: refuted compiler.law
reduction parity: Bits <= Bits {
  compile {
    bit[i] when i != 3 from bit[i]
    bit[i] when i == 3 from a = bit[1], b = bit[2] { show c = (a.c != b.c) }
  }
}

# expect: refuted compiler.law
reduction parity_in_one_step: Bits <= Triples {
  compile { sample[i] from p = bit[2*i - 1], q = bit[2*i] { show a = p.c, b = q.c, c = (p.c == q.c) } }
}

# expect: proved
reduction three_bits: Bits <= Triples {
  compile { sample[i] from p = next bit, q = next bit, r = next bit { show a = p.c, b = q.c, c = r.c } }
}

# expect: refuted compiler.law
reduction late_repeat: Sup <= Sup { compile { sample[i] from sample[min(i, 45)] } }

# expect: refuted compiler.law
reduction wrap_around: Sup <= Sup { compile { sample[i] from sample[i - 30*floor((i - 1) / 30)] } }

# expect: refuted compiler.law
reduction overlap_at_the_seam: Sup <= Sup {
  compile { sample[i] when i <= 25 from sample[i]; sample[i] when i >= 25 from sample[i] }
}

# expect: refuted compiler.law
reduction gap_at_the_seam: Sup <= Sup {
  compile { sample[i] when 2*i < M from sample[i]; sample[i] when 2*i > M from sample[i] }
}

# expect: refuted compiler.law
reduction split_example: Sup <= Sup {
  compile { sample[i] from a = next sample, b = next sample { show x = a.x, y = b.y } }
  overhead (2, 0)
}

# expect: refuted compiler.law
reduction two_dice(n: nat): Die(n) <= Die(2*n - 1) {
  compile { roll[i] from r = roll[i] { coin c in 0..n-1; show k = r.k + c } }
}

# expect: refuted compiler.law
reduction nearly_the_rate(eta: real): Sup <= Noisy(eta) {
  compile { sample[i] from s = sample[i] { coin c with min(eta, 0.499); show y = ite(c, flip(s.y), s.y) } }
}

# expect: refuted compiler.law
reduction massart_is_not_uniform(eta: real): Massart(eta) <= Noisy(eta)

# expect: proved
reduction uniform_is_massart(eta: real): Noisy(eta) <= Massart(eta) { embed D = D, adversary = 0 }

# expect: refuted compiler.law
reduction wrong_adversary(eta: real): Noisy(eta) <= Massart(eta) { embed D = D, adversary = 1 }

# expect: refuted compiler.law
reduction wrong_exponent(level: real): Response(level) <= Noisy(1 / (1 + exp(2*level)))

# expect: refuted compiler.law
reduction three_arms: Bandit <= Online {
  compile { round[t] from r = round[t] { show y = ite(r.correct, guess, flip(guess)) } }
}

# expect: refuted compiler.law
reduction stale_guess: Online <= Bandit {
  compile { round[t] from r = round[t] { show correct = round[1].guess == r.y } }
}

# expect: refuted compiler.law
reduction last_task_is_wrong(n: nat): OnDemand(n) <= OnDemand(n) {
  compile { sample[i] from s = sample[i] { answer s.j = min(j, 35) } }
}

# expect: refuted compiler.law
reduction wrong_concept: Oracle <= Oracle { embed D = D, concept = rival, rival = concept }

# expect: refuted compiler.law
reduction sources_reversed(K: nat): Trans(K) <= Trans(K) { embed S[j] = S[K + 1 - j], T = T }

# expect: refuted compiler.law
reduction support_from_training: Meta <= Meta {
  compile { support[i] when i <= alloc(1, 3, M) from training[i]; support[i] when i > alloc(1, 3, M) from support[i] }
}

# The solver may ask for one label twice, and must then be told the same.
# expect: refuted compiler.law
reduction fresh_labels: Sup <= Active(1) {
  compile { pool[i] from sample[i]; query[q] from sample[M + q] }
  overhead (2, 0)
}

# ---- Causality ----

paradigm Pick(n: nat) extends Sup {
  protocol { step pick[i in 1..M] { draw x, y from D; show x; choose k in 0..n; show y; charge 1 } }
}
paradigm Count extends Sup {
  protocol { step pick[i in 1..M] { draw x, y from D; show x; choose k: nat; show y; charge 1 } }
}

# expect: refuted compiler.causality
reduction peek: Online <= Online {
  compile { round[t] from r = round[t] { answer r.guess = r.y } }
}

# expect: refuted compiler.causality
reduction guess_from_its_own_result: Bandit <= Bandit {
  given binary
  compile { round[t] from r = round[t] { answer r.guess = ite(r.correct, guess, flip(guess)) } }
}

# expect: refuted compiler.causality
reduction reversed_rounds: Online <= Online { compile { round[t] from round[M + 1 - t] } }

# expect: refuted compiler.causality
reduction two_voices(n: nat): Pick(n) <= Pick(n) {
  compile { pick[i] from a = pick[i], b = pick[1] { show x = a.x, y = a.y } }
}

# expect: refuted compiler.causality
reduction sometimes_twice: Pick(1) <= Sup {
  compile { sample[i] from a = pick[i], b = pick[M + i + c] { coin c in 0..1; answer b.k = 0 } }
  overhead (2, 1)
}

# expect: refuted compiler.causality
reduction too_many_options(n: nat): Pick(min(n, 30)) <= Pick(n)

# expect: refuted compiler.causality
reduction any_count: Pick(100) <= Count

# expect: refuted compiler.causality
reduction below_zero: Count <= Count { compile { pick[i] from p = pick[i] { answer p.k = k - 1 } } }

# expect: refuted compiler.causality
reduction next_answer: Pick(1) <= Pick(1) {
  compile { pick[i] from p = pick[i] { answer p.k = pick[min(i + 1, M)].k } }
}

# expect: proved
reduction previous_answer: Pick(1) <= Pick(1) {
  compile { pick[i] from p = pick[i] { answer p.k = pick[max(i - 1, 1)].k } }
}

# ---- Learner classes ----

paradigm Buffer(r: nat) extends Sup { learners memory <= r }
paradigm SmallActive(r: nat) extends Active(1) { learners memory <= r }
paradigm SmallOnline(r: nat) extends Online { learners memory <= r }
paradigm SmallTransductive(r: nat) extends Transductive { learners memory <= r }
paradigm Private(level: real) extends Sup { learners privacy <= level }
paradigm Proper extends Sup { learners proper }
paradigm ProperIdentified(n: nat) extends Identified(n) { learners proper }
paradigm ProperBlind(n: nat) extends Blind(n) { learners proper }

# expect: refuted compiler.admissibility
reduction keep_the_pool(r: nat): SmallActive(r + 20) <= Buffer(r) {
  compile { sample[i] from p = pool[i], q = query[i] { answer q.k = i; show x = p.x, y = q.y } }
}

# expect: refuted compiler.admissibility
reduction labels_on_request(r: nat): Buffer(r + 5) <= SmallActive(r) {
  compile { pool[i] from sample[i]; query[q] from sample[k] }
}

# expect: refuted compiler.admissibility
reduction keep_the_preview(r: nat): SmallTransductive(r + 3) <= SmallOnline(r) {
  compile { round[t] from p = preview[t], q = round[t] }
}

# expect: refuted compiler.admissibility
reduction keep_a_checkpoint(r: nat): Replay(1, r) <= Replay(2, r) {
  embed D[j] = D[1]
  compile { phase[j, i] from next phase; checkpoint[j] { }; output checkpoint[1].g }
  threshold eps[j] = eps[1], forgetting = 1
}

# expect: refuted compiler.admissibility
reduction any_learner(r: nat): Buffer(r) <= Sup

# expect: refuted compiler.admissibility
reduction a_little_less_private(level: real): Private(level) <= Private(level + 1/1000) { compile { keeps privacy } }

# expect: refuted compiler.admissibility
reduction written_identity: Proper <= Proper { compile { sample[i] from sample[M + 1 - i] } }

# expect: refuted compiler.admissibility
reduction dropped_field(n: nat): ProperIdentified(n) <= ProperBlind(n)

# expect: proved
reduction plain_identity: Proper <= Proper

# ---- Overheads ----

paradigm Fair(n: nat) extends Blind(n) {
  protocol { step sample[j in 1..n, i in 1..fair(j, n, M)] { draw x, y from D[j]; show x, y; charge 1 } }
}
paradigm Triangle extends Sup {
  protocol { step sample[r in 1..M, i in 1..r] { draw x, y from D; show x, y; charge ite(i == 1, 1, 0) } }
}

# expect: proved
reduction even_within_fair(n: nat): Fair(n) <= EvenSplit(n)

# expect: refuted overhead
reduction fair_within_even(n: nat): EvenSplit(n) <= Fair(n)

# expect: refuted overhead
reduction triangle: Sup <= Triangle { compile { sample[r, i] from next sample }; overhead (20, 0) }

# expect: refuted overhead
reduction no_factor(n: nat): Sup <= Sup { overhead (n, 0) }

# expect: refuted overhead
reduction half_a_factor(n: nat): Sup <= Sup { overhead (1 + n / 2, 0) }

# expect: refuted overhead
reduction negative_cap: Sup <= Sup { compile { budget M - 1 } }

# expect: refuted overhead
reduction unlucky_coin: Sup <= Sup {
  compile { sample[i] from sample[3*i - c] { coin c in -1..1 } }
  overhead (3, 0)
}

# expect: refuted overhead
reduction no_such_paradigm(K: nat): Trans(K - 1) <= Trans(K - 1)

# expect: refuted overhead
reduction skip_ahead: Sup <= Sup { compile { sample[i] from sample[i + floor(i / 40)] } }

# ---- Thresholds ----

paradigm Robust(radius: real) extends Loose { given radius >= 0; objective robust(h, D, radius) <= eps }
paradigm Regret extends Online {
  objective mean(gap(round[t].x, round[t].guess) - gap(round[t].x, round[t].y) for t in 1..M) <= eps
  regime eps > 0
}
paradigm Mistakes extends Online {
  objective sum(ite(round[t].guess == round[t].y, 0, 1) for t in 1..M) <= eps
  regime eps > 0
}
paradigm EarlyMistakes extends Mistakes {
  objective sum(ite(round[t].guess == round[t].y, 0, 1) for t in 1..min(M, 30)) <= eps
}
paradigm Total(n: nat) extends Blind(n) { objective sum(risk(h, D[j]) for j in 1..n) <= eps; regime eps > 0 }
paradigm Ordered extends Cont(2) { regime 0 < eps[1] <= eps[2] < 1/2, forgetting >= 0 }
paradigm TwoTasks extends Meta {
  protocol { step own { draw D from P }; step other { draw D from P } }
  objective risk(h, own.D) <= eps
}
paradigm BothTasks extends TwoTasks { objective max(risk(h, own.D), risk(h, other.D)) <= eps }

# expect: proved
reduction pay_the_distance(r: real): Shifted(r) <= Sup { embed D = S; threshold eps = eps + r }

# expect: refuted threshold.transfer
reduction pay_most_of_the_distance(r: real): Shifted(r) <= Sup { embed D = S; threshold eps = eps + 0.99*r }

# expect: proved
reduction pay_the_ratio(W: real): Covered(W) <= Sup { embed D = S; threshold eps = W * eps }

# expect: refuted threshold.transfer
reduction pay_the_root(W: real): Covered(W) <= Sup { embed D = S; threshold eps = sqrt(W) * eps }

# expect: proved
reduction smaller_ball(r: real): Robust(r) <= Robust(r + 1)

# expect: refuted threshold.transfer
reduction larger_ball(r: real): Robust(r + 1) <= Robust(r)

# expect: refuted threshold.transfer
reduction half_the_regret: Regret <= Online { threshold eps = eps / 2 }

# expect: refuted threshold.transfer
reduction late_mistakes: Mistakes <= EarlyMistakes

# expect: refuted threshold.transfer
reduction contrary_guess: Online <= Online {
  given binary
  compile { round[t] from r = round[t] { answer r.guess = flip(guess) } }
}

# expect: refuted threshold.transfer
reduction total_of_many(n: nat): Total(n) <= Blind(n) { threshold eps = min(n, 25) * eps }

# expect: proved
reduction total_of_any(n: nat): Total(n) <= Blind(n) { threshold eps = n * eps }

# expect: refuted threshold.transfer
reduction wrong_phase(K: nat): Trans(K) <= Cont(K + 1) {
  embed D[j] = ite(j <= K, S[j], T)
  compile { phase[j, i] when j <= K from source[j, i]; phase[j, i] when j > K from target[i] }
  threshold eps = eps[1]
}

# expect: refuted threshold.transfer
reduction one_of_two_tasks: BothTasks <= TwoTasks

# expect: refuted threshold.transfer
reduction no_such_checkpoint(n: nat): Sup <= Cont(n) {
  embed D[j] = D
  compile { phase[j, i] from next sample; output checkpoint[2].g }
  threshold eps = eps[1]
}

# expect: refuted threshold.transfer
reduction a_hair_too_small: Loose <= Loose { threshold eps = 0.9999 * eps }

# expect: refuted threshold.regime
reduction a_hair_too_large: Sup <= Sup { threshold eps = eps + 1/100000 }

# expect: refuted threshold.regime
reduction out_of_order: Ordered <= Cont(2)

# expect: refuted threshold.regime
reduction pole: Loose <= Sup { threshold eps = 1 / abs(eps - 2/7) }

# expect: refuted threshold.regime
reduction square_root: Sup <= Sup { threshold eps = sqrt(eps) }

# expect: refuted threshold.regime
reduction exponential: Sup <= Sup { threshold eps = max(eps, 0.78 * (exp(eps) - 1)) }
