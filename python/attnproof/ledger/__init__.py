"""The claims and their lock. Reading them needs neither Lean nor torch."""
