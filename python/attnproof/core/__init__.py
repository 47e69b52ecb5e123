"""The audit, fingerprints, citations and site of any Lean project. It knows no paper."""
