# False reductions with runs, outputs and picks that come close to a proof, beside their true neighbours.

paradigm Many(k: nat) {
  given k >= 1
  environment D[1..k]: task
  protocol { step deliver { choose g: hypothesis } }
  objective for run in 1..k: risk(deliver.g, D[run]) - best(D[run]) <= eps
  regime 0 < eps < 1
}

# The solver is good on D[1] alone. An index that is called `run` is not the index of the runs.
# expect: undecided refuted
reduction captured(k: nat): Many(k) <= Many(k) {
  runs r in 1..1
  embed D[j] = D[r]
  compile { take d = deliver; answer d.g = deliver[1].g; deliver[r] { } }
}

paradigm Last(k: nat) {
  given k >= 1
  environment D[1..k]: task
  objective risk(h, D[k]) - best(D[k]) <= eps
  regime 0 < eps < 1
}
paradigm First(k: nat) extends Last(k) { objective risk(h, D[1]) - best(D[1]) <= eps }

# Nor is the index of the default embedding, `D[j] = D[j]`.
# expect: undecided refuted
reduction captured_by_default(k: nat, r: int): First(k) <= Last(k) {
  given r == 1
  runs j in r..r
  compile { output h[r] }
}

# expect: proved
reduction embedded_by_default(k: nat, r: int): Last(k) <= Last(k) { runs j in r..r; compile { output h[r] } }

function likes(g: hypothesis): bool
function tagged(g: hypothesis, x: input): hypothesis
assume tag_is_harmless(g: hypothesis, x: input, E: task): risk(tagged(g, x), E) == risk(g, E)

paradigm Stream(m: nat) {
  environment D: task
  protocol { step sample[i in 1..M] { draw x, y from D; show x, y; charge 1 } }
  learners memory <= m
  objective risk(h, D) - best(D) <= eps
  regime 0 < eps < 1
}
paradigm Prefaced(m: nat) extends Stream(m) {
  protocol {
    step a { draw x, y from D; show x, y }
    step b { draw x, y from D; show x, y }
    step sample[i in 1..M] { draw x, y from D; show x, y; charge 1 }
  }
}

# Until `h` is known, either example may be needed.
# expect: undecided refuted
reduction holds_one: Prefaced(1) <= Stream(0) { compile { output ite(likes(h), tagged(h, a.x), tagged(h, b.x)) } }

# expect: proved
reduction holds_two: Prefaced(2) <= Stream(0) { compile { output ite(likes(h), tagged(h, a.x), tagged(h, b.x)) } }

paradigm Blind {
  environment D: task
  protocol { }
  objective risk(h, D) - best(D) <= eps
  regime 0 < eps < 1
}
paradigm Guess extends Blind {
  protocol { step round { pick v: bool; coin c with 1/2; show v; choose g: bool } }
  objective ite(round.g == round.c, 0, 1) <= eps
}
paradigm Told extends Guess { protocol { step round { coin c with 1/2; pick v: bool; show v; choose g: bool } } }

# B's adversary has seen the coin, and A's has not. Against a solver that is right half of the time
# whatever it is shown, and says what it is shown, B's adversary shows the wrong value.
# expect: undecided
reduction knows_the_coin: Told <= Guess

# expect: proved
reduction knows_less: Guess <= Told

paradigm Lucky extends Blind {
  protocol { step toss { coin c with 1/2; show c } }
}

# Both runs see one coin, so a solver that fails on tails fails in both with probability 1/2.
# expect: undecided refuted
reduction one_coin_for_all: Lucky <= Lucky {
  runs r in 1..2
  compile { toss[r] from toss; output h[1] }
  likely some: any(succeeds(r) for r in 1..2) fails delta^2 by independence
  likely first: succeeds(1) fails delta by union
  confidence delta = delta + delta^2
}

# expect: proved
reduction one_coin_each: Lucky <= Lucky {
  runs r in 1..2
  compile { toss[r] { coin d with 1/2; show c = d }; output h[1] }
  likely some: any(succeeds(r) for r in 1..2) fails delta^2 by independence
  likely first: succeeds(1) fails delta by union
  confidence delta = delta + delta^2
}

# A learner must obey its `where` even after an illegal pick. Where best(D) > 0 none can, so `Gate` has no solver
# there, and a chain through it would reduce agnostic learning to the realizable case.
paradigm IfRealizable {
  environment D: task
  objective ite(best(D) == 0, risk(h, D), 0) <= eps
  regime 0 < eps < 1
}
paradigm Gate extends IfRealizable {
  protocol { step gate { pick v: bool where v and best(D) == 0; choose p: real where p > 0 and best(D) == 0 } }
  objective risk(h, D) - best(D) <= eps
}
paradigm Relay extends IfRealizable {
  protocol { step gate { pick v: real where 0 <= v <= 1; show v; choose p: real where 0 <= p <= 1 } }
}

# expect: undecided
reduction through_a_closed_gate: Gate <= IfRealizable { compile { take s = gate; answer s.p = 1 } }

# After an illegal pick it can answer 0.
# expect: proved
reduction pass_it_on: Relay <= IfRealizable { compile { take s = gate; answer s.p = s.v } }

paradigm Tipped extends IfRealizable {
  protocol { step tip { pick v: real where v == ceil(best(D)); show v; choose p: real where p == ceil(best(D)) } }
}
paradigm Rumoured extends IfRealizable {
  protocol { step tip { coin lie with 1/100; show v = ite(lie, 0, ceil(best(D))); choose p: real where p == ceil(best(D)) } }
}

# After a lie no solver knows the legal answer, although there is one. `Tipped` has solvers, and `Rumoured` has none.
# expect: undecided
reduction trusts_a_rumour: Rumoured <= Tipped {
  compile { tip from s = tip }
  likely honest: ite(tip.s.lie, 1, 0) < 1 fails 1/100 by markov
  confidence delta = delta + 1/100
}

paradigm Informed {
  environment u: real
  protocol { step tip { pick v: real where v == u; show v; choose p: real where p == u } }
  objective 0 <= eps
  regime 0 < eps < 1
}
paradigm Misled {
  protocol { step tip { coin lie with 1/100; show v = ite(lie, 1, 0); choose p: real } }
  objective expected tip.p <= eps
  regime 0 < eps < 1
}

# The solver does not know what is embedded. It repeats what it is shown, and so the mean is 1/100.
# expect: undecided refuted
reduction embedded_constant: Misled <= Informed {
  embed u = 0
  compile { tip from s = tip }
  likely honest: ite(tip.s.lie, 1, 0) < 1 fails 1/100 by markov
}

paradigm MeanBlind extends Blind { objective expected risk(h, D) - best(D) <= eps }
paradigm Dodging extends Blind {
  objective for c: hypothesis: expected mean(0 for j in 1..ite(risk(c, D) == risk(h, D), 0, 1)) <= eps
}

# An output whose risk has a density almost never ties with any one hypothesis, but always ties with itself.
# expect: undecided
reduction dodges_each: MeanBlind <= Dodging
