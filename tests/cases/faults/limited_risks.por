# These are true by assumptions that they do not name, so no counterexample is a model.
import canonical
function noise(D: task): real
assume noise_floor(g: hypothesis, D: task): risk(g, D) >= noise(D)
assume some_noise(D: task): noise(D) >= 1/4
# expect: proved
claim named(D: task) { prove best(D) >= noise(D) }
# expect: unknown
claim unnamed(D: task) { prove best(D) >= 1/4 }
# expect: refuted
claim about_numbers(x: real) { prove x^2 > 0 }
# expect: refuted
claim higher_floor(D: task) { prove best(D) >= 1/2 }
