"""Random formulas with the distribution that the paper drew from Spot's `randltl`.

Spot draws a tree of a given size, and then folds constants, double negations and repeated operands
even when told not to simplify. So a formula comes out shorter than it was drawn, and its size is
counted afterwards.
"""

from random import Random

#: Each operator as often as it is drawn.
_OPERATORS = {"prop": "!!&&||=^", "ltl": "!X&U"}
_UNARY = {"prop": "!", "ltl": "!X"}


def draw(task: str, size: int, alphabet: str, random: Random) -> str:
    """A formula in Polish notation with at most `size` tokens."""
    operators, unary, leaves = _OPERATORS[task], _UNARY[task], alphabet + "01"
    folder, uniform = _Folder(), random.random

    def subformula(size: int) -> str:
        if size == 1:
            return leaves[int(uniform() * len(leaves))]
        choices = unary if size == 2 else operators
        token = choices[int(uniform() * len(choices))]
        if token in unary:
            return _unary(token, subformula(size - 1))
        left = 1 + int(uniform() * (size - 2))
        return folder.binary(token, subformula(left), subformula(size - 1 - left))

    return subformula(size)


def _unary(token: str, operand: str) -> str:
    if token == "X":
        return "1" if operand == "1" else f"X{operand}"  # Spot leaves X0 as it is
    if operand in "01":
        return "10"[int(operand)]
    return operand[1:] if operand[0] == "!" else f"!{operand}"


class _Folder:
    """Builds the binary nodes of one formula."""

    def __init__(self) -> None:
        #: The operands of each conjunction and disjunction, which Spot keeps as one flat set.
        self.operands: dict[str, list[str]] = {}
        self.ages: dict[str, int] = {}

    def binary(self, token: str, left: str, right: str) -> str:
        if token == "U":
            return right if right in "01" or left in ("0", right) else f"U{left}{right}"
        if token in "&|":
            return self._junction(token, left, right)
        neutral = "1" if token == "=" else "0"
        if left == right:
            return neutral
        for constant, other in ((left, right), (right, left)):
            if constant in "01":
                return other if constant == neutral else _unary("!", other)
        return token + "".join(sorted((left, right), key=self._rank))

    def _junction(self, token: str, left: str, right: str) -> str:
        neutral, absorbing = "10" if token == "&" else "01"
        if absorbing in (left, right):
            return absorbing
        if neutral in (left, right):
            return right if left == neutral else left
        flat = (
            operand
            for side in (left, right)
            for operand in (self.operands[side] if side[0] == token else [side])
        )
        operands = sorted(dict.fromkeys(flat), key=self._rank)
        text = "".join(token + operand for operand in operands[:-1]) + operands[-1]
        self.operands[text] = operands
        return text

    def _rank(self, operand: str) -> tuple[int, str, int]:
        """Spot's order: literals by name, then Boolean operands, then temporal ones, by age."""
        if len(operand.lstrip("!")) == 1:
            return 0, operand[::-1], 0
        temporal = "X" in operand or "U" in operand
        return 1 + temporal, "", self.ages.setdefault(operand, len(self.ages))
