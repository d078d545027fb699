# False reductions that each pass every test of the coupling rule but one.

import base

paradigm Stock extends Sup {
  protocol {
    step pool[i in 1..3*M] { draw x, y from D; show x }
    step take[i in 1..M] { choose k in 3*i - 2..3*i; show x = pool[k].x, y = pool[k].y; charge 1 }
  }
}
paradigm Pausing extends Sup {
  protocol { for i in 1..M { step pause { charge 0 }; step sample { draw x, y from D; show x, y; charge 1 } } }
}
paradigm Fair extends Sup { protocol { step toss[i in 1..M] { coin c with 1/2; show heads = c } } }
# The second coin copies the first, so `heads` is always true.
paradigm Echo extends Sup {
  protocol { step toss[i in 1..M] { coin c with 1/2; coin z in ite(c, 1, 0)..ite(c, 1, 0); show heads = (c == (z == 1)) } }
}

# One handler picks by the inputs, and another shows what was picked.
# expect: refuted compiler.law
reduction selected_by_an_answer: Stock <= Pausing {
  compile {
    pause[i] from a = pool[3*i - 2], b = pool[3*i - 1], t = take[i] { answer t.k = ite(a.x == b.x, 3*i - 2, 3*i) }
    sample[i] from take[i]
  }
}

# expect: proved
reduction selected_blindly: Stock <= Pausing { compile { sample[i] from t = take[i] { answer t.k = 3*i } } }

# expect: refuted compiler.law
reduction echo_is_not_fair: Echo <= Fair

# expect: refuted compiler.law
reduction fair_is_not_echo: Fair <= Echo

# expect: proved
reduction fair_by_two_coins: Sup <= Fair { compile { toss[i] { coin a with 1/2; coin b with 1/3; show heads = (a == b) } } }
