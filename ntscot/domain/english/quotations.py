"""A sentence's own words, apart from those that it quotes."""

import re

_QUOTATION = re.compile(r"“[^”]*”|\"[^\"]*\"|‘[^’]*’")
_COMMA_IN_A_FIGURE = re.compile(r",(?<=\d,)(?=\d{3}| \d{4})")


def outside_quotations(text: str) -> str:
    """The text with what is quoted blanked out, at the same length."""
    return _QUOTATION.sub(lambda quotation: "_" * len(quotation[0]), text)


def narration_of(sentence: str) -> str:
    """The sentence without its quotations, or the commas inside figures, at the same length."""
    return _COMMA_IN_A_FIGURE.sub(".", outside_quotations(sentence))
