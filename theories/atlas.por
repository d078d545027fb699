# An atlas of learning paradigms beyond the canonical four, and how they reduce to each other.
#
# Read `B <= A` as: a solver for A yields one for B, so A is at least as hard. Each paradigm is one
# simple model of its name, and a reduction speaks of that model only. A missing reduction is not an
# impossibility. Arguments that run the solver twice or need concentration, such as boosting and
# online-to-batch conversion, are not reductions in this sense.
#
# Contents: classes and objectives; unlabelled data; active learning; noisy and partial labels;
# positive and unlabelled data; privacy; distribution shift; many tasks; federated learning;
# few-shot learning; online learning; delayed feedback; demonstrations.

import canonical

# ---- Classes and objectives ----

# Only the excess over the best hypothesis counts.
paradigm Agnostic extends Sup { objective risk(h, D) - best(D) <= eps }

# Supervised learning to an error below `top`. Reductions that lose accuracy start from here.
paradigm Accurate(top: real) extends Sup {
  given 0 < top <= 1/2
  regime 0 < eps < top
}

# Where the best risk is 0, excess risk is risk.
reduction realizable_to_agnostic: RealizableSup <= Agnostic

# Excess risk is never more than risk.
reduction agnostic_to_sup: Agnostic <= Sup

reduction sup_to_accurate(top: real): Sup <= Accurate(top) { given 0 < top <= 1/2 }

# ---- Unlabelled data ----

# Semi-supervised learning: each label that is paid for comes with n free inputs.
paradigm Semi(n: nat) extends Sup {
  protocol {
    step unlabelled[i in 1..n*M] { draw x, y from D; show x }
    step sample[i in 1..M] { draw x, y from D; show x, y; charge 1 }
  }
}

reduction ignore_unlabelled(n: nat): Semi(n) <= Sup

# Buy the inputs too, and hide their labels: free inputs save at most a factor of n + 1.
reduction hide_labels(n: nat): Sup <= Semi(n) {
  compile {
    unlabelled[i] from next sample
    sample[i] from next sample
  }
  overhead (n + 1, 0)
}

# ---- Active learning ----

# The learner sees a pool of n inputs for each label that it may buy.
paradigm Active(n: nat) extends Sup {
  given n >= 1
  protocol {
    step pool[i in 1..n*M] { draw x, y from D; show x }
    step query[q in 1..M] { choose k in 1..n*M; show y = pool[k].y; charge 1 }
  }
}

# Selective sampling: inputs come n at a time, and one label of each batch is bought.
paradigm Selective(n: nat) extends Sup {
  given n >= 1
  protocol {
    for q in 1..M {
      step candidate[i in 1..n] { draw x, y from D; show x }
      step query { choose k in 1..n; show y = candidate[q, k].y; charge 1 }
    }
  }
}

# Label the first M inputs of the pool, and pass the others on as unlabelled data.
reduction label_a_prefix(n: nat): Active(n + 1) <= Semi(n) {
  compile {
    unlabelled[i] from pool[M + i]
    sample[i] from p = pool[i], q = query[i] { answer q.k = i; show x = p.x, y = q.y }
  }
}

# Cut the pool into batches.
reduction batch_the_pool(n: nat): Active(n) <= Selective(n) {
  compile {
    candidate[q, i] from pool[(q - 1)*n + i]
    query[q] from asked = query[q] { answer asked.k = (q - 1)*n + k }
  }
}

reduction label_each_first(n: nat): Selective(n) <= Sup {
  compile {
    sample[i] from c = candidate[i, 1], q = query[i] { answer q.k = 1; show x = c.x, y = q.y }
  }
}

# Buy every label of the pool, and release those that the solver asks for. Here too the saving is
# at most the size of the pool.
reduction label_everything(n: nat): Sup <= Active(n) {
  given n >= 1
  compile {
    pool[i] from sample[i]
    query[q] from sample[k]
  }
  overhead (n, 0)
}

# ---- Noisy and partial labels ----

# Random classification noise: each label is flipped with probability eta.
paradigm Noisy(eta: real) extends Sup {
  given binary, 0 <= eta < 1/2
  protocol {
    step sample[i in 1..M] {
      draw x, clean from D
      coin wrong with eta
      show x, y = ite(wrong, flip(clean), clean)
      charge 1
    }
  }
}

# The label `pos` is flipped with probability `miss`, and the other with probability `alarm`.
paradigm ClassNoise(pos: label, miss: real, alarm: real) extends Sup {
  given binary, miss >= 0, alarm >= 0, miss + alarm < 1
  protocol {
    step sample[i in 1..M] {
      draw x, clean from D
      coin wrong with ite(clean == pos, miss, alarm)
      show x, y = ite(wrong, flip(clean), clean)
      charge 1
    }
  }
}

# Massart noise: the rate at each input is any share of eta. A number names the adversary who sets
# the shares, and adversary 0 always takes the whole.
function noise_share(adversary: real, x: input): real
assume share_range(adversary: real, x: input): 0 <= noise_share(adversary, x) <= 1
assume whole_share(x: input): noise_share(0, x) == 1

paradigm Massart(eta: real) extends Noisy(eta) {
  environment D: task, adversary: real
  protocol {
    step sample[i in 1..M] {
      draw x, clean from D
      coin wrong with eta * noise_share(adversary, x)
      show x, y = ite(wrong, flip(clean), clean)
      charge 1
    }
  }
}

# Each input is labelled k times, with independent noise, for the price of one.
paradigm Crowd(eta: real, k: nat) extends Noisy(eta) {
  given k >= 1
  protocol {
    for i in 1..M {
      step item { draw x, clean from D; show x; charge 1 }
      step vote[j in 1..k] {
        coin wrong with eta
        show y = ite(wrong, flip(item[i].clean), item[i].clean)
      }
    }
  }
}

# The label comes in random order with a decoy, which is drawn from a known task Q.
paradigm TwoCandidates(Q: task) extends Sup {
  protocol {
    step sample[i in 1..M] {
      draw x, y from D
      draw unused, decoy from Q
      coin swap with 1/2
      show x, first = ite(swap, decoy, y), second = ite(swap, y, decoy)
      charge 1
    }
  }
}

reduction corrupt_labels(eta: real): Sup <= Noisy(eta) {
  given binary, 0 <= eta < 1/2
  compile {
    sample[i] from s = sample[i] { coin lie with eta; show y = ite(lie, flip(s.y), s.y) }
  }
}

# Two flips cancel, so the second rate is not just high - low.
reduction add_noise(low: real, high: real): Noisy(low) <= Noisy(high) {
  given low <= high < 1/2
  compile {
    sample[i] from s = sample[i] {
      coin again with (high - low) / (1 - 2*low)
      show y = ite(again, flip(s.y), s.y)
    }
  }
}

reduction equal_rates(pos: label, eta: real): Noisy(eta) <= ClassNoise(pos, eta, eta)

reduction constant_adversary(eta: real): Noisy(eta) <= Massart(eta) { embed adversary = 0 }

reduction first_vote(eta: real, k: nat): Crowd(eta, k) <= Noisy(eta) {
  compile { sample[i] from item[i], vote[i, 1] }
}

reduction add_decoys(Q: task): Sup <= TwoCandidates(Q) {
  compile {
    sample[i] from s = sample[i] {
      draw unused, decoy from Q
      coin swap with 1/2
      show first = ite(swap, decoy, s.y), second = ite(swap, s.y, decoy)
    }
  }
}

# ---- Positive and unlabelled data ----

# An example with the label `pos` is marked with probability c; no other is ever marked.
paradigm PositiveUnlabelled(pos: label, c: real) extends Sup {
  given 0 < c <= 1
  protocol {
    step sample[i in 1..M] {
      draw x, y from D
      coin noticed with c
      show x, marked = (noticed and y == pos)
      charge 1
    }
  }
}

reduction mark_positives(pos: label, c: real): Sup <= PositiveUnlabelled(pos, c) {
  given 0 < c <= 1
  compile {
    sample[i] from s = sample[i] { coin noticed with c; show marked = (noticed and s.y == pos) }
  }
}

reduction erase_marks(pos: label, low: real, high: real):
    PositiveUnlabelled(pos, high) <= PositiveUnlabelled(pos, low) {
  given 0 < low <= high
  compile {
    sample[i] from s = sample[i] { coin kept with low / high; show marked = (kept and s.marked) }
  }
}

# With two labels, calling every unmarked example negative is noise on one side.
reduction unmarked_as_negative(pos: label, c: real): PositiveUnlabelled(pos, c) <= ClassNoise(pos, 1 - c, 0) {
  given binary, 0 < c <= 1
  compile { sample[i] from s = sample[i] { show y = ite(s.marked, pos, flip(pos)) } }
}

# ---- Privacy ----

# Central privacy. The checker does not know what the attribute means, only that a learner which is
# run unchanged keeps it. Less is more private.
attribute privacy: real

paradigm Private(level: real) extends Sup {
  given level > 0
  learners privacy <= level
}

# Local privacy of labels: their owners answer by randomised response.
paradigm RandomisedResponse(level: real) extends Sup {
  given binary, level > 0
  protocol {
    step sample[i in 1..M] {
      draw x, clean from D
      coin truthful with exp(level) / (1 + exp(level))
      show x, y = ite(truthful, clean, flip(clean))
      charge 1
    }
  }
}

reduction waive_privacy(level: real): Sup <= Private(level) { given level > 0 }

reduction relax_privacy(strict: real, lax: real): Private(lax) <= Private(strict) { given 0 < strict <= lax }

# Randomised response is classification noise under another name.
reduction response_as_noise(level: real): RandomisedResponse(level) <= Noisy(1 / (1 + exp(level))) {
  given binary, level > 0
}

reduction noise_as_response(level: real): Noisy(1 / (1 + exp(level))) <= RandomisedResponse(level) {
  given binary, level > 0
}

# ---- Distribution shift ----

# Examples come from S, and the hypothesis is judged on T.
paradigm Shift {
  environment S: task, T: task
  protocol {
    step sample[i in 1..M] { draw x, y from S; show x, y; charge 1 }
  }
  objective risk(h, T) <= eps
  regime 0 < eps < 1/2
}

# covers(S, T, W) stands for: T gives no set of examples more than W times the mass that S does.
function covers(S: task, T: task, W: real): bool
assume change_of_measure(g: hypothesis, S: task, T: task, W: real):
  covers(S, T, W) implies risk(g, T) <= W * risk(g, S)
assume covers_itself(D: task, W: real): W >= 1 implies covers(D, D, W)

paradigm BoundedShift(W: real) extends Shift {
  given W >= 1
  require covers(S, T, W)
}

# discrepancy(S, T) stands for the most by which a hypothesis does worse on T than on S.
function discrepancy(S: task, T: task): real
assume discrepancy_bound(g: hypothesis, S: task, T: task): risk(g, T) <= risk(g, S) + discrepancy(S, T)

# Unsupervised domain adaptation: the target shows inputs only.
paradigm Adaptation(d: real) extends Shift {
  given 0 <= d < 1/2
  require discrepancy(S, T) <= d
  protocol {
    step sample[i in 1..M] { draw x, y from S; show x, y; charge 1 }
    step unlabelled[i in 1..M] { draw x, y from T; show x }
  }
}

reduction no_shift(W: real): Sup <= BoundedShift(W) {
  given W >= 1
  embed S = D, T = D
}

reduction forget_the_bound(W: real): BoundedShift(W) <= Shift

# Train on the source, at W times the error.
reduction scale_the_error(W: real): BoundedShift(W) <= Accurate(1 / (2*W)) {
  given W >= 1
  embed D = S
  threshold eps = W * eps
}

# Train on the source, at d more error.
reduction add_the_discrepancy(d: real): Adaptation(d) <= Accurate(1/2 - d) {
  embed D = S
  threshold eps = eps + d
}

reduction ignore_the_target(d: real): Adaptation(d) <= Shift

# ---- Many tasks ----
# One hypothesis must suit n tasks. `Blind` and `Identified`, in the canonical theory, mix them at random.

# The learner picks the task of each example.
paradigm OnDemand(n: nat) extends Blind(n) {
  protocol {
    step sample[i in 1..M] { choose j in 1..n; draw x, y from D[j]; show x, y; charge 1 }
  }
}

# Each task gets the same number of examples.
paradigm EvenSplit(n: nat) extends Blind(n) {
  protocol {
    step sample[j in 1..n, i in 1..floor(M / n)] { draw x, y from D[j]; show x, y; charge 1 }
  }
}

# The tasks come in phases, as in `Cont`, but forgetting is not measured.
paradigm Phased(n: nat) extends Cont(n) {
  objective for j in 1..n: risk(h, D[j]) <= eps[j]
  regime all(0 < eps[j] < 1/2 for j in 1..n)
}

reduction identical_tasks(n: nat): Sup <= OnDemand(n) {
  given n >= 1
  embed D[j] = D
}

reduction ask_at_random(n: nat): OnDemand(n) <= Identified(n) {
  compile {
    sample[i] from s = sample[i] { coin c in 1..n; answer s.j = c; show j = c }
  }
}

reduction ask_in_turn(n: nat): OnDemand(n) <= EvenSplit(n) {
  compile { sample[j, i] from s = next sample { answer s.j = j } }
}

# The solver might spend its whole budget on any one task, so stock M examples of each.
reduction stock_every_task(n: nat): EvenSplit(n) <= OnDemand(n) {
  compile { sample[i] from sample[j, i] }
  overhead (n, 0)
}

reduction allow_forgetting(n: nat): Phased(n) <= Cont(n)

reduction lift_the_memory_limit(n: nat, r: nat): Cont(n) <= Replay(n, r)

# ---- Federated learning ----

# In a round, each of n clients contributes one example. The budget counts rounds, and the worst
# client is judged.
paradigm Federated(n: nat) extends Blind(n) {
  protocol {
    for t in 1..M {
      step round { charge 1 }
      step upload[j in 1..n] { draw x, y from D[j]; show x, y }
    }
  }
}

# The average client is judged, to an error so small that it says something about each.
paradigm AverageClient(n: nat) extends Federated(n) {
  objective mean(risk(h, D[j]) for j in 1..n) <= eps
  regime 0 < eps < 1 / (2*n)
}

# The server settles on one model, and sends it to every client.
paradigm SharedModel(n: nat) extends Federated(n) {
  protocol {
    for t in 1..M {
      step round { charge 1 }
      step upload[j in 1..n] { draw x, y from D[j]; show x, y }
    }
    step settle { choose g: hypothesis }
    step send[j in 1..n] {}
  }
  objective for j in 1..n: risk(settle.g, D[j]) <= eps
}

# Each client may get a model of its own.
paradigm Personalised(n: nat) extends Federated(n) {
  protocol {
    for t in 1..M {
      step round { charge 1 }
      step upload[j in 1..n] { draw x, y from D[j]; show x, y }
    }
    step send[j in 1..n] { choose g: hypothesis }
  }
  objective for j in 1..n: risk(send[j].g, D[j]) <= eps
}

# Each round holds the example that the solver asks for, whichever client has it.
reduction one_upload_a_round(n: nat): Federated(n) <= OnDemand(n) {
  compile { sample[i] from upload[i, j] }
}

reduction rounds_to_examples(n: nat): EvenSplit(n) <= Federated(n) {
  compile { upload[t, j] from sample[j, t] }
  overhead (n, 0)
}

# No client's risk is more than n times the average.
reduction worst_by_average(n: nat): Federated(n) <= AverageClient(n) { threshold eps = n * eps }

reduction same_model_for_all(n: nat): Personalised(n) <= SharedModel(n) {
  compile { send[j] from s = send[j] { answer s.g = settle.g } }
}

reduction output_the_shared_model(n: nat): Federated(n) <= SharedModel(n) {
  compile { output settle.g }
}

# ---- Few-shot learning ----

# The budget counts training episodes of k examples each. The k shots of the new task are free.
paradigm FewShot(k: nat) {
  given k >= 1
  environment P: prior
  protocol {
    for e in 1..M {
      step episode { draw D from P; charge 1 }
      step example[i in 1..k] { draw x, y from episode[e].D; show x, y }
    }
    step evaluation_task { draw D from P }
    step support[i in 1..k] { draw x, y from evaluation_task.D; show x, y }
  }
  objective risk(h, evaluation_task.D) <= eps
  regime 0 < eps < 1/2
}

# The new task shows nothing.
paradigm ZeroShot(k: nat) extends FewShot(k) {
  protocol {
    for e in 1..M {
      step episode { draw D from P; charge 1 }
      step example[i in 1..k] { draw x, y from episode[e].D; show x, y }
    }
    step evaluation_task { draw D from P }
  }
}

# The free shots are what the additive overhead pays for.
reduction one_task_in_episodes(k: nat): Sup <= FewShot(k) {
  given k >= 1
  embed P = dirac(D)
  compile {
    example[e, i] from next sample
    support[i] from next sample
  }
  overhead (k, k)
}

reduction drop_shots(few: nat, many: nat): FewShot(many) <= FewShot(few) { given 1 <= few <= many }

reduction ignore_the_shots(k: nat): FewShot(k) <= ZeroShot(k)

# ---- Online learning ----
# The rounds are drawn independently from one task, and the share of wrong guesses is judged.

paradigm Online {
  environment D: task
  protocol {
    step round[t in 1..M] { draw x, y from D; show x; choose guess: label; show y; charge 1 }
  }
  objective mean(ite(round[t].guess == round[t].y, 0, 1) for t in 1..M) <= eps
  regime 0 < eps < 1/2
}

# Every input is shown before the first guess.
paradigm Transductive extends Online {
  protocol {
    step preview[t in 1..M] { draw x, y from D; show x }
    step round[t in 1..M] { choose guess: label; show y = preview[t].y; charge 1 }
  }
  objective mean(ite(round[t].guess == preview[t].y, 0, 1) for t in 1..M) <= eps
}

# Bandit feedback: the learner is told only whether it was right.
paradigm Bandit extends Online {
  protocol {
    step round[t in 1..M] {
      draw x, y from D
      show x
      choose guess: label
      show correct = (guess == y)
      charge 1
    }
  }
}

# Apple tasting: the learner is told something only when it guesses `good`.
paradigm AppleTasting(good: label) extends Online {
  protocol {
    step round[t in 1..M] {
      draw x, y from D
      show x
      choose guess: label
      show tasty = (guess == good and y == good)
      charge 1
    }
  }
}

reduction ignore_the_preview: Transductive <= Online {
  compile { round[t] from preview[t], round[t] }
}

reduction grade_the_guess: Online <= Bandit {
  compile { round[t] from r = round[t] { show correct = (guess == r.y) } }
}

# With two labels, a wrong guess gives the label away.
reduction two_arms: Bandit <= Online {
  given binary
  compile { round[t] from r = round[t] { show y = ite(r.correct, guess, flip(guess)) } }
}

reduction taste_if_good(good: label): Bandit <= AppleTasting(good) {
  compile { round[t] from r = round[t] { show tasty = (guess == good and r.correct) } }
}

# ---- Delayed feedback ----

# The label of round s arrives after round s + d, or at the end. The range of `feedback` holds the
# one round whose label is due, if there is one.
paradigm Delayed(d: nat) extends Online {
  protocol {
    for t in 1..M {
      step round { draw x, y from D; show x; choose guess: label; charge 1 }
      step feedback[s in max(1, t - d)..t - d] { show y = round[s].y }
    }
    step leftover[s in max(1, M - d + 1)..M] { show y = round[s].y }
  }
}

# No label arrives before the last guess.
paradigm NoFeedback extends Online {
  protocol {
    step round[t in 1..M] { draw x, y from D; show x; choose guess: label; charge 1 }
  }
}

reduction hold_labels_back(d: nat): Online <= Delayed(d) {
  compile {
    feedback[t, s] from round[s]
    leftover[s] from round[s]
  }
}

reduction delay_further(short: nat, long: nat): Delayed(short) <= Delayed(long) {
  given short <= long
  compile {
    feedback[t, s] from feedback[s + short, s]
    leftover[s] when s + short <= M from feedback[s + short, s]
    leftover[s] when s + short > M from leftover[s]
  }
}

reduction never_tell(d: nat): Delayed(d) <= NoFeedback

reduction never_taste(good: label): AppleTasting(good) <= NoFeedback

# ---- Learning from demonstrations ----

# The label is what a demonstrator did. A number names the hidden reward, and `gap` is how far an
# action falls short of the best one under it.
function gap(reward: real, x: input, a: label): real
assume gap_range(reward: real, x: input, a: label): 0 <= gap(reward, x, a) <= 1

# The learner never sees a reward, and must earn nearly as much as the demonstrator.
paradigm Demonstrations extends Online {
  environment D: task, reward: real
  objective mean(
    gap(reward, round[t].x, round[t].guess) - gap(reward, round[t].x, round[t].y) for t in 1..M
  ) <= eps
}

# The learner is also told how far its own action fell short.
paradigm Coached extends Demonstrations {
  protocol {
    step round[t in 1..M] {
      draw x, y from D
      show x
      choose guess: label
      show y, shortfall = gap(reward, x, guess)
      charge 1
    }
  }
}

# Cloning: a round in which the learner copies the demonstrator costs it nothing.
reduction clone_the_demonstrator: Demonstrations <= Online

reduction ignore_the_coach: Coached <= Demonstrations
