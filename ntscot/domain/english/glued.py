"""Headlines and captions that a scraper has run into a sentence."""

import re

from ntscot.domain.english.grammar import FINITE_VERB, FUNCTION_WORDS, PREPOSITION
from ntscot.domain.english.quotations import outside_quotations

# A capital after a word that is no verb, role or adjective, then a verb: "on trial Ann Reed has".
_SEAM = re.compile(
    r"(?:\b([a-z]{3,})(?<!ed|ee|er|or|an|ic|ly|ef|ss)"
    r"(?<!ing|ist|ant|ent|ive|ary|ers|ern|ese)|[”’]|(?<=[a-z] in )\d{4}) "
    rf"(?=[A-Z](?:(?!and |who )[^\s,]+ ){{1,12}}{FINITE_VERB.pattern}|(?:[A-Z]\w+ )*[A-Z]\w+'s )"
    r"|\b(\w+) (?=(?:The|On|In|At|As|After|It|He|She|\2) )"
)
INTRODUCES_NAME = FUNCTION_WORDS | set(
    "firm company group bank agency chain wife husband son judge boss head coach legend icon "
    "star candidate aide mate claim charge move".split()
)
ANY_VERB = re.compile(rf"{FINITE_VERB.pattern}|\b[a-z']{{3,}}s\b")
_LONE_CAPITAL = re.compile(r"\b([a-z]+)(?<!ed) ([A-Z][a-z]+) (?=[a-z\d])")
_REPEATED_NAME = re.compile(r"^([A-Z]\w+ [A-Z]\w+)\b.*[^,] \1\b")
_TITLE_CASE = re.compile(
    r"[a-z,] (?:With|Will(?= [A-Z]\w+ [A-Z])|For|His|Her|Its|Is|Are|Has|After|As|To|From"
    r"|Over) [A-Z]"
)
_OPENS_AGAIN = re.compile(r"[a-z] (?:More|Most|Some|Many|An|Around|Thousands|Hundreds) [a-z\d]")


def looks_glued(sentence: str, article: str) -> bool:
    """Whether a headline or caption seems to run into the sentence with no stop between them."""
    stray_capital = any(
        before not in INTRODUCES_NAME
        and (f" {word.lower()} " in article or re.fullmatch(PREPOSITION, word.lower()))
        for before, word in _LONE_CAPITAL.findall(sentence)
    )
    second_clause = any(
        seam.start() > 20
        and ANY_VERB.search(sentence, 0, seam.start())
        and (seam[1] or seam[2]) not in INTRODUCES_NAME
        and not FINITE_VERB.match(seam[0])
        for seam in _SEAM.finditer(sentence)
    )
    narration = outside_quotations(sentence)
    is_title_case = _TITLE_CASE.search(narration) or _OPENS_AGAIN.search(narration)
    return stray_capital or second_clause or bool(is_title_case or _REPEATED_NAME.match(sentence))


def could_be_glued(lead: str) -> bool:
    """A weaker sign: a name straight after a noun that does not introduce one, and then a verb."""
    return any(
        seam[1]
        and seam.start() > 20
        and seam[1] not in INTRODUCES_NAME
        and not FINITE_VERB.match(seam[0])
        for seam in _SEAM.finditer(lead)
    )
