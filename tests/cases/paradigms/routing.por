# Routing, counting, memory, time order and vacuity: valid reductions beside their near misses.

import traps

paradigm Tasks(n: nat) extends Blind(n) {
  protocol { step sample[j in 1..n, i in 1..M] { draw x, y from D[j]; show x, y; charge ite(j == 1, 1, 0) } }
}
paradigm Triangle extends Sup {
  protocol { step sample[r in 1..M, i in 1..r] { draw x, y from D; show x, y; charge ite(i == 1, 1, 0) } }
}
paradigm Grid extends Sup {
  protocol { step sample[r in 1..M, i in 1..2] { draw x, y from D; show x, y; charge i - 1 } }
}
paradigm GiftBuffer(c: nat, r: nat) extends Gift(c) { learners memory <= r }
paradigm Recall(r: nat) extends Buffer(r) {
  protocol {
    step first { draw x, y from D; show x, y }
    step sample[i in 1..M] { draw x, y from D; show x, y; charge 1 }
    step again { show x = first.x, y = first.y }
  }
}
paradigm Blocks(k: nat, r: nat) extends Buffer(r) {
  given k >= 1
  protocol { for b in 1..M { step ticket { charge 1 }; step sample[i in 1..k] { draw x, y from D; show x, y } } }
}
paradigm Stop extends Sup {
  protocol { step sample[i in 1..M] { choose go: bool; draw x, y from D; show x, y; charge ite(go, 1, 0) } }
}
paradigm Worst(n: nat) extends Blind(n) { regime 0 < eps < 1/(2*n) }
paradigm Mean(n: nat) extends Blind(n) { objective mean(risk(h, D[j]) for j in 1..n) <= eps }
paradigm Total(n: nat) extends Blind(n) { objective sum(risk(h, D[j]) for j in 1..n) <= eps; regime eps > 0, eps < n }
paradigm MeanExcess(n: nat) extends Blind(n) {
  objective mean(risk(h, D[j]) - best(D[j]) for j in 1..n) <= eps
  regime 0 < eps < 1/(2*n)
}
paradigm EachExcess(n: nat) extends Blind(n) { objective for j in 1..n: risk(h, D[j]) - best(D[j]) <= eps }
paradigm Mistakes extends Online {
  objective sum(ite(round[t].guess == round[t].y, 0, 1) for t in 1..M) <= count
  regime count >= 0
}
paradigm LateMistakes extends Mistakes {
  objective sum(ite(round[t].guess == round[t].y, 0, 1) for t in floor(M/2) + 1..M) <= count
}
paradigm Hits extends Online { objective 1 - mean(ite(round[t].guess != round[t].y, 0, 1) for t in 1..M) <= eps }
paradigm SecondHalf extends Online {
  protocol { step round[t in 1..2*M] { draw x, y from D; show x; choose guess: label; show y; charge ite(t <= M, 1, 0) } }
  objective mean(ite(round[t].guess == round[t].y, 0, 1) for t in M + 1..2*M) <= eps
}
paradigm Hard extends Agnostic { require best(D) >= 3/4; regime eps > 0 }
paradigm Wide(top: real) extends Sup { regime 0 < eps <= top }
paradigm Markov {
  environment P: prior
  protocol {
    for t in 1..M {
      step task { coin stay with 1/2; draw D from ite(t > 1 and stay, dirac(task[t - 1].D), P) }
      step sample { draw x, y from task[t].D; show x, y; charge 1 }
    }
  }
  objective mean(risk(h, task[t].D) for t in 1..M) <= eps
  regime 0 < eps < 1/2
}
paradigm Hint(n: nat) extends Sup {
  given n >= 1
  protocol { step sample[i in 1..M] { coin k in 1..n; draw x, y from D; show k, x, y; charge 1 } }
}

# expect: proved
reduction gift_by_index(c: nat): Sup <= Gift(c) { compile { gift[i] from sample[M + i] } overhead (1, c) }
# expect: refuted overhead
reduction gift_short(c: nat): Sup <= Gift(c + 1) { compile { gift[i] from next sample; sample[i] from next sample } overhead (1, c) }
# expect: refuted compiler.law
reduction gift_overlap(c: nat): Sup <= Gift(c + 1) { compile { gift[i] from sample[i]; sample[i] from sample[c + i] } overhead (1, c + 1) }
# expect: proved
reduction gift_mixed(c: nat): Sup <= Gift(c) { compile { gift[i] from sample[M + i]; sample[i] from next sample } overhead (1, c) }
# expect: proved
reduction fee_paid: Fee <= Sup { overhead (1, 1) }
# expect: refuted overhead
reduction fee_unpaid: Fee <= Sup
# expect: proved
reduction square_supply: Square <= Sup { compile { sample[i] from example[i, i] } }
# expect: proved
reduction square_next: Square <= Sup { compile { sample[i] from next example } }
# expect: proved
reduction triangle_in_square: Square <= Triangle { compile { sample[r, i] from next example } }
# expect: refuted overhead
reduction square_in_triangle: Triangle <= Square { compile { example[r, i] from next sample } }
# expect: proved
reduction square_in_double_triangle: Triangle <= Square { compile { example[r, i] from next sample } overhead (2, 0) }
# expect: proved
reduction grid_flat: Grid <= Sup { compile { sample[i] from sample[ceil(i/2), 2 - (2*ceil(i/2) - i)] } }
# expect: proved
reduction pick_apart: Sup <= Sup { compile { sample[i] from sample[2*i - c] { coin c in 0..1 } } overhead (2, 0) }
# expect: proved
reduction pick_by_bool: Sup <= Sup {
  compile { sample[i] from a = next sample, b = next sample { coin c with 1/3; show x = ite(c, a.x, b.x), y = ite(c, a.y, b.y) } }
  overhead (2, 0)
}
# expect: refuted compiler.law
reduction pick_by_two_coins: Sup <= Sup {
  compile {
    sample[i] from a = next sample, b = next sample {
      coin c with 1/3; coin d with 1/3
      show x = ite(c, a.x, b.x), y = ite(d, a.y, b.y)
    }
  }
  overhead (2, 0)
}
# expect: proved
reduction pick_by_solver: Sup <= Stop { compile { sample[i] from sample[2*i - ite(go, 1, 0)] } overhead (2, 0) }
# expect: proved
reduction pairs_split: Pairs <= Sup {
  compile { sample[i] from p = pair[ceil(i/2)] { show x = ite(i == 2*ceil(i/2), p.u, p.x), y = ite(i == 2*ceil(i/2), p.v, p.y) } }
}
# expect: refuted compiler.law
reduction pairs_crossed: Pairs <= Sup { compile { sample[i] from p = pair[i] { show x = p.x, y = p.v } } }
# expect: proved
reduction rotate: Sup <= Sup { compile { sample[i] when i < M from sample[i + 1]; sample[i] when i == M from sample[1] } }
# expect: refuted compiler.law
reduction covered_twice: Sup <= Sup { compile { sample[i] when i <= 70 from sample[i]; sample[i] when i >= 70 from sample[i] } }
# Two parts of a schedule cannot both be M, so blocks of M - 1 just suffice.
# expect: proved
reduction tight_blocks(K: nat): Sup <= Trans(K) {
  embed S[j] = D, T = D
  compile { source[j, i] from sample[j*(M - 1) + i]; target[i] from sample[i] }
  overhead (K + 1, 0)
}
# expect: refuted compiler.law
reduction short_blocks(K: nat): Sup <= Trans(K) {
  embed S[j] = D, T = D
  compile { source[j, i] from sample[j*floor(M/2) + i]; target[i] from sample[i] }
  overhead (K + 1, 0)
}
# expect: proved
reduction prefix_sums(K: nat): Sup <= Trans(K) {
  embed S[j] = D, T = D
  compile {
    source[j, i] from sample[sum(alloc(k, K + 1, M) for k in 1..j - 1) + i]
    target[i] from sample[M + 1 - i]
  }
}
# expect: proved
reduction sup_to_cont(n: nat): Sup <= Cont(n) { embed D[j] = D; compile { phase[j, i] from next sample } threshold eps = eps[1] }
# expect: proved
reduction trans_to_cont_by_next(K: nat): Trans(K) <= Cont(K + 1) {
  embed D[j] = ite(j <= K, S[j], T)
  compile { phase[j, i] when j <= K from source[j, i]; phase[j, i] when j > K from next target }
  threshold eps = eps[K + 1]
}
# expect: proved
reduction sources_by_next(K: nat): Trans(K) <= Trans(K) { compile { source[j, i] from next source } }
# expect: refuted compiler.law
reduction sources_swapped: Trans(2) <= Trans(2) { embed S[j] = S[3 - j], T = T }
# expect: proved
reduction slack_capped(K: nat): Trans(K) <= Trans(K) { compile { budget M } overhead (1, 1) }
# expect: proved
reduction one_phase: Cont(1) <= Sup { embed D = D[1]; compile { sample[i] from phase[1, i] } threshold eps[j] = eps, forgetting = eps }
# expect: proved
reduction one_phase_back: Sup <= Trans(0) { embed S[j] = D, T = D; compile { source[j, i] from sample[1]; target[i] from sample[i] } }
# expect: proved
reduction tasks_by_next(n: nat): Tasks(n) <= Tasks(n) { compile { sample[j, i] from next sample } }
# expect: proved
reduction even_split(n: nat): OnDemand(n) <= EvenSplit(n) { compile { sample[j, i] from s = next sample { answer s.j = j } } }
# expect: refuted compiler.law
reduction even_split_first(n: nat): OnDemand(n) <= EvenSplit(n) { compile { sample[j, i] from s = next sample { answer s.j = 1 } } }
# expect: proved
reduction stock_for_blind(n: nat): EvenSplit(n) <= Blind(n) { compile { sample[i] from sample[c, i] { coin c in 1..n } } overhead (n, 0) }
# expect: proved
reduction shifted_coin(n: nat): OnDemand(n) <= Identified(n) {
  compile { sample[i] from s = sample[i] { coin c in 0..n - 1; answer s.j = c + 1; show j = c + 1 } }
}
# expect: proved
reduction mirrored_tasks(n: nat): Identified(n) <= Identified(n) {
  embed D[j] = D[n + 1 - j]
  compile { sample[i] from s = sample[i] { show j = n + 1 - s.j } }
}
# expect: proved
reduction two_tasks_by_bool: OnDemand(2) <= Blind(2) { compile { sample[i] from s = sample[i] { coin c with 1/2; answer s.j = ite(c, 1, 2) } } }
# expect: refuted compiler.law
reduction two_tasks_by_bent_bool: OnDemand(2) <= Blind(2) { compile { sample[i] from s = sample[i] { coin c with 0.501; answer s.j = ite(c, 1, 2) } } }
# expect: proved
reduction one_of_many(n: nat): Sup <= Identified(n) { embed D[j] = D; compile { sample[i] from sample[i] { coin c in 1..n; show j = c } } }
# expect: proved
reduction fewer_tasks(n: nat): OnDemand(n) <= OnDemand(n + 1) {
  embed D[j] = D[min(j, n)]
  compile { sample[i] from s = sample[i] { answer s.j = min(j, n) } }
}
# expect: refuted compiler.law
reduction coin_picks_itself: Sup <= Hint(2) { compile { sample[i] from sample[i] { coin c in 1..2; coin d in 1..2; show k = ite(c == 1, c, d) } } }
# expect: proved
reduction episodes_regrouped: ByEpisode(2, 2) <= ByEpisode(1, 1)
# expect: proved
reduction episodes_spaced(s: nat, u: nat): ByEpisode(s, u) <= ByEpisode(s, u) { compile { example[e, i] from example[2*e, s + u + 1 - i] } overhead (2, 0) }
# expect: proved
reduction episodes_from_examples(s: nat, u: nat): ByEpisode(s, u) <= ByExample(s, u)
# expect: proved
reduction meta_itself: Meta <= Meta
# expect: proved
reduction markov_itself: Markov <= Markov
# expect: proved
reduction pool_reversed(n: nat): Active(n) <= Active(n) {
  compile { pool[i] from pool[n*M + 1 - i]; query[q] from b = query[q] { answer b.k = n*M + 1 - k } }
}
# expect: proved
reduction pool_larger(n: nat): Active(n + 1) <= Active(n)
# expect: refuted overhead
reduction pool_smaller(n: nat): Active(n) <= Active(n + 1)
# expect: proved
reduction pool_from_labels(n: nat): Sup <= Active(n) { compile { pool[i] from sample[i]; query[q] from sample[k] } overhead (n, 0) }
# expect: proved
reduction pool_by_next(n: nat): Active(n) <= Sup { compile { sample[i] from p = next pool, q = next query { answer q.k = i; show x = p.x, y = q.y } } }
# expect: refuted compiler.causality
reduction answered_twice: Active(1) <= Sup {
  compile { sample[i] from p = pool[i], q = query[i], r = query[i] { answer q.k = i; answer r.k = i; show x = p.x, y = q.y } }
}

# Noise.
# expect: proved
reduction noise_for_clean(eta: real): Sup <= Noisy(eta) { compile { sample[i] from s = sample[i] { coin c with eta; show y = ite(c, flip(s.y), s.y) } } }
# expect: proved
reduction noise_by_die: Sup <= Noisy(1/4) { compile { sample[i] from s = sample[i] { coin c in 1..4; show y = ite(c == 1, flip(s.y), s.y) } } }
# expect: proved
reduction noise_by_large_die(n: nat): Sup <= Noisy(1/(n + 3)) { compile { sample[i] from s = sample[i] { coin c in 1..n + 3; show y = ite(c <= 1, flip(s.y), s.y) } } }
# expect: proved
reduction noise_by_two_coins: Sup <= Noisy(1/4) {
  compile { sample[i] from s = sample[i] { coin a with 1/2; coin b with 1/2; show y = ite(a and b, flip(s.y), s.y) } }
}
# expect: refuted compiler.law
reduction noise_by_either_coin: Sup <= Noisy(1/4) {
  compile { sample[i] from s = sample[i] { coin a with 1/8; coin b with 1/8; show y = ite(a or b, flip(s.y), s.y) } }
}
# expect: proved
reduction noise_known_inside(eta: real): Noisy(eta) <= UnknownNoise { given eta <= 1/4; embed D = D, rate = eta }
# expect: proved
reduction noise_added_to_unknown: Noisy(1/8) <= UnknownNoise {
  embed D = D, rate = 7/32
  compile { sample[i] from s = sample[i] { coin c with 1/8; show y = ite(c, flip(s.y), s.y) } }
}
# expect: proved
reduction audit_ignored(eta: real): Audited(eta) <= Noisy(eta)
# expect: proved
reduction audit_undoes(eta: real): Audited(eta) <= Sup {
  compile { sample[i] from s = sample[i], a = audit[i] { show y = ite(a.flipped, flip(s.y), s.y) } }
}
# expect: refuted compiler.law
reduction audit_only_own_flips(low: real, high: real): Noisy(low) <= Audited(high) {
  given low <= high
  compile {
    sample[i] from s = sample[i] { coin again with (high - low) / (1 - 2*low); show y = ite(again, flip(s.y), s.y) }
    audit[i] { coin c with high; show flipped = c }
  }
}
# expect: proved
reduction sticky_clean: Sup <= Sticky(0)
# expect: refuted compiler.law
reduction sticky_as_independent(eta: real): Sticky(eta) <= Noisy(eta)
# expect: refuted compiler.law
reduction sticky_summed(low: real, high: real): Sticky(low) <= Noisy(high) {
  given low <= high
  compile { sample[i] from s = sample[i] { coin again with (high - low) / (1 - 2*low); show y = ite(again, flip(s.y), s.y) } }
}
# expect: refuted compiler.law
reduction flip_without_binary: Sup <= Sup { compile { sample[i] from s = sample[i] { show y = flip(flip(s.y)) } } }
# expect: proved
reduction flip_twice: Sup <= Sup { given binary; compile { sample[i] from s = sample[i] { show y = flip(flip(s.y)) } } }

# Objectives with sums.
# expect: proved
reduction mean_by_worst(n: nat): Mean(n) <= Blind(n)
# expect: proved
reduction total_by_mean(n: nat): Total(n) <= Mean(n) { threshold eps = n * eps }
# expect: refuted threshold.transfer
reduction total_by_mean_short(n: nat): Total(n) <= Mean(n) { threshold eps = (n - 1/2) * eps }
# expect: proved
reduction total_by_worst(n: nat): Total(n) <= Blind(n) { threshold eps = n * eps }
# expect: proved
reduction excess_each(n: nat): EachExcess(n) <= MeanExcess(n) { threshold eps = n * eps }
# expect: proved
reduction excess_mean(n: nat): MeanExcess(n) <= Average(n)
# expect: refuted threshold.transfer
reduction excess_mean_back(n: nat): Average(n) <= MeanExcess(n)
# expect: vacuous
reduction tally_by_mean: Tally <= Online
# expect: proved
reduction hits_by_mistakes: Hits <= Online
# expect: proved
reduction online_by_next: Online <= Online { compile { round[t] from next round } }
# expect: refuted threshold.transfer
reduction online_padded: Online <= Online { overhead (1, 1) }
# expect: refuted threshold.transfer
reduction online_guess_flipped: Online <= Online { given binary; compile { round[t] from r = round[t] { answer r.guess = flip(guess) } } }
# expect: proved
reduction online_second_half: SecondHalf <= Online { compile { round[t] from round[M + t] } }
# expect: refuted threshold.transfer
reduction online_first_half: SecondHalf <= Online
# expect: refuted compiler.causality
reduction online_peek: Online <= Online { compile { round[t] from r = round[t] { answer r.guess = r.y } } }
# expect: refuted compiler.causality
reduction online_reversed: Online <= Online { compile { round[t] from round[M + 1 - t] } }
# expect: proved
reduction late_reversed: Late <= Late { compile { round[t] from round[t]; reveal[t] from reveal[t] } }
# expect: proved
reduction transductive_by_late: Transductive <= Late { compile { round[t] from preview[t], round[t]; reveal[t] from round[t] } }
# expect: proved
reduction transductive_itself: Transductive <= Transductive
# expect: proved
reduction checkpoint_output: Sup <= Cont(1) {
  embed D[j] = D
  compile { phase[j, i] from next sample; output ite(true, h, checkpoint[1].g) }
  threshold eps = eps[1]
}

# Memory.
# expect: proved
reduction swap_with_room(r: nat): Buffer(r + 1) <= Alternating(r) { compile { first[i] from sample[2*i]; second[i] from sample[2*i - 1] } overhead (2, 0) }
# expect: proved
reduction in_order(r: nat): Buffer(r) <= Alternating(r) { compile { first[i] from next sample; second[i] from next sample } overhead (2, 0) }
# expect: proved
reduction hold_one(r: nat): Buffer(r + 1) <= Recall(r) { compile { first from sample[1]; sample[i] from sample[i + 1]; again from sample[1] } overhead (1, 1) }
# expect: refuted compiler.admissibility
reduction hold_one_no_room(r: nat): Buffer(r) <= Recall(r) { compile { first from sample[1]; sample[i] from sample[i + 1]; again from sample[1] } overhead (1, 1) }
# expect: proved
reduction block_reversed(k: nat, r: nat): Blocks(k, r + k - 1) <= Blocks(k, r) { compile { sample[b, i] from sample[b, k + 1 - i] } }
# expect: refuted compiler.admissibility
reduction block_reversed_tight(k: nat, r: nat): Blocks(k + 2, r + k) <= Blocks(k + 2, r) { compile { sample[b, i] from sample[b, k + 3 - i] } }
# expect: proved
reduction gift_last(c: nat, r: nat): GiftBuffer(c, r + c) <= Buffer(r) {
  compile { sample[i] when i <= M - c from sample[i]; sample[i] when i > M - c from gift[i - M + c] }
}
# expect: proved
reduction rotate_with_room(r: nat): Buffer(r + 1) <= Buffer(r) { compile { sample[i] when i < M from sample[i + 1]; sample[i] when i == M from sample[1] } }
# expect: proved
reduction pick_with_no_room(r: nat): Buffer(r) <= Buffer(r) { compile { sample[i] from sample[2*i - c] { coin c in 0..1 } } overhead (2, 0) }
# expect: refuted compiler.admissibility
reduction unbounded_solver(r: nat): Buffer(r) <= Sup
# expect: refuted compiler.admissibility
reduction privacy_not_kept(level: real): Private(level) <= Private(level) { compile { sample[i] from sample[i] } }
# expect: proved
reduction privacy_by_identity(level: real): Private(level + 1) <= Private(level)

# Vacuity.
# expect: vacuous
reduction top_reached: Loose <= Wide(1/2) { threshold eps = 2*eps }
# expect: vacuous
reduction top_passed: Loose <= Sup { threshold eps = 2.001*eps }
# expect: vacuous
reduction top_for_all(n: nat): Loose <= Sup { threshold eps = (n + 3)*eps }
# expect: vacuous
reduction top_unbounded: Loose <= Loose
# expect: vacuous
reduction top_far(n: nat): Loose <= Loose { threshold eps = eps * (n + 1) }
# expect: vacuous
reduction top_by_class: Hard <= Agnostic
# expect: vacuous
reduction top_by_square: Loose <= Sup { threshold eps = eps + 3*eps^2 }
# expect: vacuous
reduction regime_empty(top: real): Sup <= Below(top) { given top <= 0 }
# expect: proved
reduction regime_sometimes_empty(top: real): Sup <= Below(top) { given top <= 1/2 }
# expect: vacuous
reduction no_parameters(n: nat): Sup <= Sup { given 2*n == 7 }
# expect: vacuous
reduction no_parameters_by_calculus(x: real): Sup <= Sup { given exp(x) < 1 + x }
# expect: vacuous
reduction no_mistakes_in_no_rounds: LateMistakes <= Mistakes
# expect: vacuous
reduction empty_by_assumption: Related(1, 0) <= Related(1, 0) { given distance_is_odd }
function distance_is_odd: bool
assume never_odd: not distance_is_odd
# expect: refuted overhead
reduction negative_argument(K: nat): Trans(K - 1) <= Trans(K - 1)
# expect: proved
reduction argument_excluded(n: nat): All(n - 1) <= All(n)
# expect: refuted overhead
reduction fractional_factor: Sup <= Sup { overhead (3/2, 0) }
# expect: proved
reduction whole_factor(n: nat): Sup <= Sup { overhead ((2*n + 2)/2, 0) }

# expect: proved
paradigm Halved extends Sup { protocol { step sample[i in 1..floor(M/3)] { draw x, y from D; show x, y; charge 3 } } }
# expect: proved
paradigm Rising extends Sup { protocol { step sample[i in 1..floor(sqrt(M))] { draw x, y from D; show x, y; charge 2*i - 1 } } }
# expect: refuted
paradigm RisingTooFast extends Sup { protocol { step sample[i in 1..floor(sqrt(M))] { draw x, y from D; show x, y; charge 2*i } } }
# expect: proved
paradigm Bidding extends Sup { protocol { step sample[i in 1..floor(M/3)] { choose k in 0..3; charge k } } }
# expect: refuted
paradigm Overbidding extends Sup { protocol { step sample[i in 1..floor(M/3)] { choose k in 0..4; charge k } } }
# expect: proved
paradigm OneLargeBill extends Sup { protocol { step order { choose k in 0..M }; step sample[i in 1..M] { charge ite(i <= order.k, 1, 0) } } }
# expect: proved
paradigm Doubling extends Sup { protocol { step sample[i in 1..floor(log2(M + 1))] { charge floor(2^(i - 1)) } } }
# expect: refuted
paradigm SeesItself extends Sup { protocol { step s[i in 1..M] { coin c with ite(s[i].c, 0, 1) } } }
# expect: refuted
paradigm SeesNext extends Sup { protocol { step s[i in 1..M] { draw x, y from D; show z = s[min(i + 1, M)].y } } }
# expect: refuted
paradigm BentCoin(p: real) extends Sup { given p >= 0; protocol { step s { coin c with p } } }
# expect: refuted
paradigm NoOption(n: nat) extends Sup { protocol { step s { choose k in 1..n } } }
# expect: refuted
paradigm Rate extends Online { objective sum(ite(round[t].guess == round[t].y, 0, 1) for t in 1..M) / M <= eps }
