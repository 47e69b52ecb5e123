"""The experiments of the symbol-invariance paper."""
