"""Ranks of elliptic curves: traces, the analytic rank, and a transformer that guesses it.

`__init__.pyi` lists the public names. Each loads on first use, which keeps commands quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
