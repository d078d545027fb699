"""Exact minimax in finite worlds. docs/worlds.md has the method.

Pose      posing, problem, regions, risks: a paradigm in a world, with its class and thresholds
Plan      instructions, objective, moves, ending: the protocol at one budget, as moves between hidden states
Merge     relabellings, symmetry, likelihoods, merging: the plan as a small game in integers
Solve     game (which checks certificates), estimate, simplex, solve: the value of that game
Search    search, obstruction: least budgets; blocks, oracles, means, saturation: arguments about all budgets
Report    describe, wording
"""
