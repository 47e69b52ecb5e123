"""Certificates for the Preisach claims."""
