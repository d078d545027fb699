from porcheck.syntax.limits import make_room_for_depth

# Hypothesis warns if the parser raises the recursion limit in the middle of a test.
make_room_for_depth()
