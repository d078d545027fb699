"""Risks and labels. A loss lies in [0, 1]. `risk(h, D, x)` is 0 unless D gives input number x some mass."""

AXIOMS = {
    "risk": ("0 <= best(D) <= risk(h, D) <= 1",),
    "best": ("0 <= best(D) <= 1",),
    "risk_at": ("0 <= risk(h, D, x) <= 1",),
    "risk_zero": ("risk(h, D) == 0", "risk(h, D, x) == 0"),
    "risk_one": ("risk(h, D) == 1", "risk(h2, D, x) != 0", "risk(h, D, x) == 1"),
    "flip": ("binary", "flip(l) != l"),
    "two_labels": ("binary", "l2 == l or l2 == flip(l)"),
}
