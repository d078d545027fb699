"""The two experiments of Section 7, with every certificate checked against the hidden reward."""
