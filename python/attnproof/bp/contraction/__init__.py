"""Inference by contracting whole tables, with a plan that is made anew for each case.

The evidence decides which states and tables are left (`slicing`), and so the order of elimination
(`ordering`) and the tree of products (`tree`). `passes` runs that tree up and down, `reading` takes
the answers from it, and `engine` puts the steps together.
"""
