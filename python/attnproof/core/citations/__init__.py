"""Citing a claim, and checking a citation. Neither needs Lean or torch."""
