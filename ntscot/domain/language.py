"""Whether a text is in English, and the little that can be done with one that is not."""

import re
import threading
from functools import cache
from typing import Any

# The languages, besides English, that the model reads under grounded wording.
READABLE_LANGUAGES = frozenset({"de", "es", "fr", "it", "pt"})
MAX_FOREIGN_EVENT_AGE_DAYS = 4
_SAMPLE = 1200
_WORD = re.compile(r"[^\W\d_]{2,}")
# None of these is a common word of another language.
_ONLY_ENGLISH = frozenset("the and with that has have were from said which its his this".split())
FOREIGN_FUNCTION_WORDS = frozenset(
    "de la el en del los las por para con que un una le les des du et sur au il di che della da "
    "dos em com der das und im von mit auf zu bei nach ist het een van op voor och av og til na "
    "ve bir dan yang ke ng sa wa ya al contra se su sus es lo como más dans pour par est une "
    "qui per alla nel não uma den ein eine für".split()
)
_USUAL_SHARE = 0.04
_HEADLINE_WORDS = 20
_SURELY_NOT = 0.005
_SOME_OTHER = 0.15
_LOADING = threading.Lock()
# Not after an ordinal ("4. März") or an abbreviation ("Dr.", "M.").
_BOUNDARY = re.compile(
    r"(?:(?<!\b\d)(?<!\b\d\d)(?<!\b\w)(?<!\b[A-Z]\w)(?<!\b[A-Z]\w\w)(?<!Sept|Prof|Corp)\."
    r"|[!?؟।])[\"'”“»«’)]*(?=\s+(\S))"
    r"|(?<=[^\W\dA-Z_]{3}|[^\W_]{2}[”\")])[.!?](?=[¿¡“]?[A-ZÀ-Þ][a-zß-ÿ]*[ ,])"
    r"|[。！？][」』”）]*|(?=\n\s*(\S))"
)


def is_english(text: str) -> bool:
    """In doubt it is: a few words of a headline could be in any language."""
    sample = text[:_SAMPLE]
    # The identifier takes half a second to load, so plain English should not call for it.
    tokens = sample.lower().split()
    english = sum(map(_ONLY_ENGLISH.__contains__, tokens))
    if english >= max(2, _USUAL_SHARE * len(tokens)):
        return True
    words = _WORD.findall(sample.lower())
    foreign = sum(word in FOREIGN_FUNCTION_WORDS or not word.isascii() for word in words)
    if 2 * english > foreign or (not foreign and len(words) <= _HEADLINE_WORDS):
        return True
    with _LOADING:
        odds = dict(_identifier().rank(sample))
    return bool(odds["en"] > _SURELY_NOT or max(odds.values()) < _SOME_OTHER)


def detect_language(text: str) -> str:
    """Return the ISO 639-1 code of the most probable language of `text`."""
    with _LOADING:
        return str(_identifier().classify(text[:_SAMPLE])[0])


def plain_sentence_spans(text: str) -> list[tuple[int, int]]:
    ends = [m.end() for m in _BOUNDARY.finditer(text) if not (m[1] or m[2] or "").islower()]
    parts = ((start, text[start:end]) for start, end in zip([0, *ends], [*ends, None], strict=True))
    return [
        (start + len(part) - len(part.lstrip()), start + len(part.rstrip()))
        for start, part in parts
        if part.strip()
    ]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
