"""The paper's four experiments, one to a module."""
