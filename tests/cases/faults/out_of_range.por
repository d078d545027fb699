# Reductions that go wrong only outside a range or ahead of their turn, beside their true neighbours.

# The coin of a derived task has an empty range in a part of a mixture that is never chosen.
task FlipFirst(D: task, n: int) { given binary, n >= 0; coin j in 0..n; draw x, y from D; yield x, ite(j == 0, flip(y), y) }
task FlipLast(D: task, n: int) { given binary, n >= 0; coin j in 0..n; draw x, y from D; yield x, ite(j == n, flip(y), y) }
task FlipLow(D: task, n: int) { given binary, n >= 0; coin j in 0..n; draw x, y from D; yield x, ite(j <= min(n, 0), flip(y), y) }

paradigm Plain {
  environment D: task
  protocol { step s[i in 0..M] { draw x, y from D; show x, y } }
  objective risk(h, D) <= eps
  regime 0 < eps < 1/2
}
paradigm First(n: int) extends Plain {
  given binary
  protocol { step s[i in 1..M] { coin c with 1/2; draw x, y from ite(c and n >= 0, FlipFirst(D, n), D); show x, y } }
}
paradigm Last(n: int) extends First(n) {
  protocol { step s[i in 1..M] { coin c with 1/2; draw x, y from ite(c and n >= 0, FlipLast(D, n), D); show x, y } }
}
paradigm Low(n: int) extends First(n) {
  protocol { step s[i in 1..M] { coin c with 1/2; draw x, y from ite(c and n >= 0, FlipLow(D, n), D); show x, y } }
}
paradigm Tossed(n: int) extends First(n) {
  given n >= -1
  protocol {
    step s[i in 1..M] {
      coin c with 1/2
      coin w with ite(n >= 0, 1/(n + 1), 1)
      draw x, y from D
      show x, y = ite(c and w, flip(y), y)
    }
  }
}

# expect: undecided refuted
reduction mirrors_nothing(n: int): Last(n) <= First(n) {
  compile { s[i] from b = s[i] { show y = ite(n < -1000, flip(b.y), b.y) } }
}

# expect: proved
reduction mirrors(n: nat): Last(n) <= First(n)

# expect: refuted compiler.law
reduction marks_nothing(n: int): Low(n) <= Tossed(n)

# expect: proved
reduction marks(n: nat): Low(n) <= Tossed(n)

# Instances at negative indices make a protocol another one.
attribute seen: real
paradigm Watched extends Plain { learners seen <= 1 }
paradigm Early(k: int) extends Watched { protocol { step s[i in k..M] { draw x, y from D; show x, y } } }

# expect: refuted compiler.admissibility
reduction starts_before: Early(-5) <= Watched

# expect: proved
reduction starts_together: Early(0) <= Watched

# A coin that answers B before its handler runs must be kept until then.
paradigm Flips {
  protocol {
    step first { coin j in 1..M+1; show j }
    step flips[i in 1..M+1] { coin c with 1/2; show c }
    step guess { choose g: bool }
  }
  learners memory <= 1
  objective ite(guess.g == flips[first.j].c, 0, 1) <= eps
  regime 0 < eps < 1
}
paradigm CommitsFirst {
  protocol {
    step commit[i in 1..M+1] { choose k: bool }
    step first { coin j in 1..M+1; show j }
    step guess { choose g: bool }
  }
  learners memory <= 1
  objective ite(guess.g == commit[first.j].k, 0, 1) <= eps
  regime 0 < eps < 1
}
paradigm CommitsLater extends CommitsFirst {
  protocol {
    step first { coin j in 1..M+1; show j }
    step commit[i in 1..M+1] { choose k: bool }
    step guess { choose g: bool }
  }
}

# expect: undecided refuted
reduction flips_early: CommitsFirst <= Flips {
  compile { flips[i] from s = commit[i] { coin b with 1/2; answer s.k = b; show c = b } }
}

# expect: proved
reduction flips_in_turn: CommitsLater <= Flips {
  compile { flips[i] from s = commit[i] { coin b with 1/2; answer s.k = b; show c = b } }
}

# A solver must have a legal choice in each run, and one outside the runs is of no use.
paradigm Bounded {
  environment t: real
  protocol { step s { choose p: real where 0 <= p, p <= t - 1 } }
  objective s.p <= eps
  regime 0 < eps < 1/2
}
paradigm Hopeless { objective 1 <= eps; regime 0 < eps < 1/2 }

# expect: undecided vacuous
reduction legal_in_no_run: Hopeless <= Bounded { runs r in 1..1; embed t = 1 - r }

# expect: undecided vacuous
reduction legal_in_one_run: Hopeless <= Bounded { runs r in 1..2; embed t = 2 - r; confidence delta = 2*delta }

paradigm Small {
  protocol { step s { choose p: real } }
  objective s.p <= eps
  regime 0 < eps < 1/2
}

# expect: proved
reduction legal_in_each_run(k: nat): Small <= Bounded {
  given k >= 1
  runs r in 1..k
  embed t = r
  confidence delta = k*delta
  compile { take b = s; answer b.p = s[1].p; s[r] { } }
}

# In the part that is never chosen the range ends at 1/2, so it has one value and not three halves.
task FlipRarely(D: task, n: nat) { given binary; coin j in 0..2^n; draw x, y from D; yield x, ite(j == 0, flip(y), y) }
paradigm Rare(k: int) extends First(k) {
  protocol { step s[i in 1..M] { coin c with 1/2; draw x, y from ite(c and k >= 0, FlipRarely(D, k), D); show x, y } }
}
paradigm RareToss(k: int) extends First(k) {
  protocol {
    step s[i in 1..M] {
      coin c with 1/2
      coin w with 1/(2^k + 1)
      draw x, y from D
      show x, y = ite(c and ite(k >= 0, w, not w), flip(y), y)
    }
  }
}

# expect: refuted compiler.law
reduction marks_a_half: Rare(-1) <= RareToss(-1)

# expect: proved
reduction marks_a_power(k: nat): Rare(k) <= RareToss(k)

# A probability of -1, on the runs on which the adversary cheats, must not cancel the others.
paradigm Never {
  protocol { step s { coin a with 0; show c = a; choose g: bool } }
  objective ite(s.g, 1, 0) <= eps
  regime 0 < eps < 1/2
}
paradigm Always extends Never {
  protocol {
    step s {
      coin d with 1/2
      pick v: bool where d
      let u = v
      coin c with ite(u == v, ite(d, 1, -1), 0)
      show c
      choose g: bool
    }
  }
}

# expect: undecided refuted
reduction cancels: Always <= Never

# A private coin needs a law even if it is not summed out.
# expect: refuted compiler.law
reduction tosses_at_two: Plain <= Plain {
  compile { s[i] from b = s[i] { coin c with 2; show y = ite(c, b.y, b.y) } }
}
