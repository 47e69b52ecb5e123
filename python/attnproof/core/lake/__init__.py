"""Finding Lean, and building a Lake project with it."""
