"""Learning a network's tables from cases.

`expectation` counts how often each entry is used, `tables` and `rules` turn such counts into a
network, and `learn` repeats the two.
"""
