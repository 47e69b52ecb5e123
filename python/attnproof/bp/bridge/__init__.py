"""Certificates and bridge checks for Bayesian networks."""
