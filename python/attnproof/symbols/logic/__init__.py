"""Formulas, their judges, solvers and generators. None of it needs torch."""
