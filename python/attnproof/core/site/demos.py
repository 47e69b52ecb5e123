"""Pages that a paper adds to the site."""

import importlib
import importlib.util
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from attnproof.ledger.library import Library


@dataclass(frozen=True)
class Demo:
    """`NAME.html`, a template, and `NAME.js`, both in `folder`."""

    name: str
    folder: Path
    #: What the template is filled with.
    values: Callable[[], Mapping[str, Any]] = dict


def demos_of(library: Library) -> list[Demo]:
    """The `DEMOS` of the `site` module of each paper's package that has one."""
    packages = [paper.package for paper in library.ledger.papers.values() if paper.package]
    modules = [f"{library.project.resolve(package).__name__}.site" for package in packages]
    found = filter(importlib.util.find_spec, modules)
    return [demo for module in found for demo in importlib.import_module(module).DEMOS]
