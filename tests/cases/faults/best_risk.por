# best(D) is the least risk, so all three follow from the assumption.
assume noisy(g: hypothesis, D: task): risk(g, D) >= 1/4

# expect: proved
claim floor_on_best(D: task) { prove best(D) >= 1/4 }
# expect: proved
claim excess(g: hypothesis, D: task) { prove risk(g, D) - best(D) <= 3/4 }
# expect: proved
claim defined(D: task) { prove 1/best(D) <= 4 }
