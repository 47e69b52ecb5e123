"""The experiments of the rank paper."""
