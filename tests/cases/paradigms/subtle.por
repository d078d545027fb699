# Broken reductions whose counterexamples are large, rare or tight.

import base

function distance(D: task, E: task): real
assume shift(g: hypothesis, D: task, E: task): risk(g, E) <= risk(g, D) + distance(D, E)

paradigm Personalised(n: nat) extends OnDemand(n) {
  protocol {
    step sample[i in 1..M] { choose j in 1..n; draw x, y from D[j]; show x, y; charge 1 }
    step deliver[j in 1..n] { choose g: hypothesis }
  }
  objective for j in 1..n: risk(deliver[j].g, D[j]) <= eps
}

paradigm Mistakes extends Online {
  objective sum(ite(round[t].guess == round[t].y, 0, 1) for t in 1..M) <= k
  regime k >= 0
}

# Players after the 40th get the 40th's hypothesis. The world must stay small enough to check `shift` in it.
# expect: refuted threshold.transfer
reduction shared_head(n: nat): Personalised(n) <= Personalised(n) {
  compile { deliver[j] from t = deliver[j] { answer t.g = deliver[min(j, 40)].g } }
}

# The solver covers every input only up to m = 100, so the world needs 202 inputs.
# expect: refuted threshold.transfer
reduction too_few_inputs(m: nat): All(2*m) <= All(m + 100)

# Only a risk of 0 says anything of a rare input.
paradigm Perfect extends Sup { regime eps == 0 }
# expect: proved
reduction perfect_at_each_input(m: nat): All(m) <= Perfect
# expect: refuted threshold.transfer
reduction good_at_one_input: One <= Sup { threshold eps = 0 }

# A task may put its mass beyond the inputs that are judged.
# expect: refuted threshold.transfer
reduction mass_elsewhere: Sup <= All(50) { threshold eps = 0.49 }

# Neighbouring blocks meet at n = 50, and then only on one pair of coins in 2,601.
# expect: refuted compiler.law
reduction blocks_touch(n: nat): Sup <= Sup {
  compile { sample[i] from sample[50*i + c] { coin c in 0..n } }
  overhead (50, n)
}

# Repeating the first guess loses only against a solver that changes its mind.
# expect: refuted threshold.transfer
reduction stubborn: Mistakes <= Mistakes {
  compile { round[t] from r = round[t] { answer r.guess = round[1].guess } }
}

# The logarithm passes 20 only at a budget of two million.
# expect: refuted overhead
reduction slow_growth: Sup <= Sup { compile { budget M + floor(log2(M + 1)) }; overhead (1, 20) }

# The regime has an irrational end, and none at n = 0.
# expect: refuted
paradigm Root(n: nat) extends Sup { regime 0 < eps < sqrt(2) / n }
