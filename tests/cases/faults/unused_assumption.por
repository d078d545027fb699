# An assumption that a declaration does not touch must not cost it its verdict.
import atlas
function mix(D: task, E: task): task
assume mix_risk(g: hypothesis, D: task, E: task): risk(g, mix(D, E)) == (risk(g, D) + risk(g, E))/2

# expect: refuted embedding
reduction unrestrict: Agnostic <= RealizableSup

# expect: refuted compiler.law
reduction bootstrap: Sup <= Sup { compile { sample[i] from sample[j] { coin j in 1..M } } }
