# Exact complexities in small worlds, and the overheads that they rule out.
#
# Numbers refer to the paper that `canonical` cites.

import canonical

# Every labelling of m equally likely inputs.
world Bits(m: nat) { inputs m; labels 2; hypotheses all; tasks realizable uniform }

# ---- Proposition 3.3: the unit of account matters ----

# One episode reveals the bit. Priced by example, that episode costs s + u.
minimax one_episode: ByEpisode(5, 15) in Bits(1) at eps = 0, delta = 1/4 expect 1
minimax twenty_examples: ByExample(5, 15) in Bits(1) at eps = 0, delta = 1/4 expect 20

# So `examples_to_episodes` cannot be exact, even for the smallest episodes.
obstruction episodes_are_not_examples: ByExample(1, 1) <= ByEpisode(1, 1) in Bits(1) at delta = 1/4 overhead (1, 0)

# Nor can its factor be lowered while nothing is added.
obstruction twenty_is_needed: ByExample(5, 15) <= ByEpisode(5, 15) in Bits(1) at delta = 1/4 overhead (19, 0)

# ---- Proposition 3.13: a stronger objective can be strictly harder ----

minimax one_of_two: One in Bits(2) at eps = 0, delta = 1/8 expect ceil(log2(8 / 2))
minimax all_of_two: All(2) in Bits(2) at eps = 0, delta = 1/8 expect ceil(log2(8))
minimax one_of_two_surely: One in Bits(2) at eps = 0, delta = 1/1000 expect ceil(log2(1000 / 2))
minimax all_of_two_surely: All(2) in Bits(2) at eps = 0, delta = 1/1000 expect ceil(log2(1000))

# So `one_to_all` has no exact converse.
obstruction all_is_harder: All(2) <= One in Bits(2) at delta = 1/8 overhead (1, 0)

# ---- Proposition 3.14: the gap grows with m, as at most 2m against at least m log(m) / 4 ----

minimax one_of_three: One in Bits(3) at eps = 0, delta = 1/8 expect 4
minimax all_of_three: All(3) in Bits(3) at eps = 0, delta = 1/8 expect 7
minimax one_of_four: One in Bits(4) at eps = 0, delta = 1/8 expect 5
minimax all_of_four: All(4) in Bits(4) at eps = 0, delta = 1/8 expect 10
minimax one_of_six: One in Bits(6) at eps = 0, delta = 1/8 expect 8
minimax all_of_six: All(6) in Bits(6) at eps = 0, delta = 1/8 expect 18
minimax one_of_eight: One in Bits(8) at eps = 0, delta = 1/8 expect 11
minimax all_of_eight: All(8) in Bits(8) at eps = 0, delta = 1/8 expect 26

# Each world rules out an overhead that would fit the smaller ones.
obstruction gap_at_three: All(3) <= One in Bits(3) at delta = 1/8 overhead (1, 2)
obstruction gap_at_six: All(6) <= One in Bits(6) at delta = 1/8 overhead (2, 1)
obstruction gap_at_eight: All(8) <= One in Bits(8) at delta = 1/8 overhead (2, 3)
