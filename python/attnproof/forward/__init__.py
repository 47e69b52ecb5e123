"""Certificates of the forward pass of any transformer, which Lean checks over the real numbers.

`__init__.pyi` lists the public names. Each loads on first use, which keeps commands quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
