# "An assumption holds for all values of its parameters at which it is defined", and a divergent sum is not.
function z(s: real): real
assume tail(s: real): z(s) >= abs(sum(1/j^s for j in 1..inf))

# Riemann's zeta function meets the assumption, and zeta(-1) = -1/12.
# expect: undecided refuted
claim positive { prove z(-1) >= 0 }
