# The condition `zero_one`: it holds in declared worlds, and nothing else grants it.
import base

paradigm Counted extends Sup { given zero_one }
paradigm Otherwise extends Sup { given not zero_one }
paradigm Demanding extends Sup { require zero_one }

# expect: proved
reduction counted_to_any: Counted <= Demanding

# expect: refuted embedding
reduction any_to_counted: Sup <= Demanding

# expect: refuted threshold.transfer
reduction counted_but_tighter: Counted <= Sup { threshold eps = eps/2 }

# expect: vacuous
reduction both_losses: Counted <= Otherwise

world OneBit { inputs 1; labels 2; hypotheses all; tasks realizable uniform }

# expect: proved 1
minimax counted_in_a_world: Counted in OneBit at eps = 1/4, delta = 1/8
