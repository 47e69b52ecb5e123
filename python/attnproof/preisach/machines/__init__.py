"""Turing machines, run in exact arithmetic by one layer of two Preisach heads and a ReLU MLP."""

from attnproof.preisach.machines.machine import Machine, Rule
from attnproof.preisach.machines.reader import parse, read
from attnproof.preisach.machines.simulation import Run, run
from attnproof.preisach.machines.weights import Layer, build_layer

__all__ = ["Layer", "Machine", "Rule", "Run", "build_layer", "parse", "read", "run"]
