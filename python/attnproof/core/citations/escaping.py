"""Users' text as LaTeX and as Markdown, where it stays text."""

import re
from collections.abc import Callable
from functools import cache


@cache
def _encoder() -> Callable[[str], str]:
    from pylatexenc import latexencode

    # The library's own forms of these would clash with a subscript beside them, or misprint.
    special = {"|": r"\ensuremath{|}", "√": r"\ensuremath{\surd}", "²": r"\ensuremath{{}^2}"}
    special["ᵀ"] = r"\ensuremath{{}^T}"
    special |= {chr(0x2080 + digit): rf"\ensuremath{{{{}}_{digit}}}" for digit in range(10)}
    rule = latexencode.UnicodeToLatexConversionRule(
        latexencode.RULE_DICT, {ord(sign): form for sign, form in special.items()}
    )
    encoder = latexencode.UnicodeToLatexEncoder(
        conversion_rules=[rule, "defaults"],
        unknown_char_policy="unihex",
        unknown_char_warning=False,
    )
    encode: Callable[[str], str] = encoder.unicode_to_latex
    return encode


def latex_text(text: str) -> str:
    """Blackboard letters become bold ones, which need no package."""
    return _encoder()(text).replace(r"\mathbb{", r"\mathbf{")


def latex_code(text: str) -> str:
    """Long Lean names may break. The token has no underscore, and stays in one piece."""
    return r"\texttt{" + latex_text(text).replace(r"\_", r"\_\allowbreak{}") + "}"


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|$~&]", r"\\\g<0>", text)
