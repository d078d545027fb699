# An assumption with no function in it is true or false, and is no evidence for itself.
assume bounded(x: real): exp(x) <= 10^9 + x^2
# expect: undecided vacuous
claim large(x: real) { prove exp(x) <= 10^9 + x^2 }
# expect: refuted
claim untouched(n: nat) { prove n >= 1 }
