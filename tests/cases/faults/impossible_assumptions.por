import canonical
function f(n: nat): nat
assume falls(n: nat): f(n + 1) < f(n)      # no naturals fall for ever
function g(x: real): real
assume g_low(x: real): g(x) >= exp(x)
assume g_high(x: real): g(x) <= 1000000    # exp(14) is larger
# expect: undecided vacuous
claim descent { prove f(0) >= 2 }
# expect: undecided vacuous
claim capped { prove g(0) >= 1 }
# expect: undecided vacuous
reduction r: Sup <= Sup { threshold eps = eps * min(1, g(0)) }
