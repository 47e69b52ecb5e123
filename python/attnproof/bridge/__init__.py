"""The Python end of the bridge: the toolchain, the audit, certificates and `verify`."""
