"""Remove what scrapers, tokenisers and wire services leave in a sentence."""

import re
from functools import lru_cache

import ftfy

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
_PLACE = r"[A-Z][A-Z./' -]{2,30}(?:,\s?[A-Z\ue000][\w. ]{0,20}){0,2}?"
_AGENCY = r"\([A-Z][\w /]{1,25}\)"
_DATELINE = re.compile(
    rf"(?:{_PLACE}(?:\s(?:[–—]|--?)\s|—)"
    r"|[A-Z][a-z]+(?:,? [A-Z][a-z]+){0,2} -- (?!.* --)"
    rf"|(?:[^\sa-z]\S*\s){{0,9}}{_AGENCY}\s?[-–—:]+)\s*(?=[^\sa-z-])"
)
# A repair is tried only on text that has one of the marks listed first.
_REPAIRS = [
    (marks, re.compile(pattern), replacement)
    for marks, pattern, replacement in [
        ("`", r"`` ?", "“"),
        ("'", r" ?''", "”"),
        ("`", r"` ([^`]*?) '(?= |$)", r"‘\1’"),
        ('"', r"\"(?<!\S.) ([^\"]*?) \"(?!\w)", r"“\1”"),
        ("'’", r" (?=n['’]t\b|['’](?:s|re|ve|ll|d|m)\b)", ""),
        ("'", r"'(?<!\S.) ([^']*?) '(?!\w)", r"‘\1’"),
        ("'’", r" (?<=s )(?=['’] )", ""),
        (" ", r" (?=[,.;:!?%)\]”](?!\w))", ""),
        ("([“$£€", r"([(\[“]|[$£€](?= \d)) ", r"\1"),
        ("’", r" (?<=\w’ )(?=(?:s|t|ll|re|ve)\b)", ""),
        (",", r" (?<=\d )(?=,\d{3}\b)", ""),
        ("$£€", r"([$£€][\d.,]+) (m|bn)\b", r"\1\2"),
        ("\\", r"\\/", "/"),
        # The Penn Treebank's pound sign.
        ("#", r"(?<![\w&])# (?=\d[\d.]*(?:,\d{3}| ?(?:m|bn|[mb]illion))\b)", "£"),
        ("‘", r"‘ (?=\w)", "‘"),
    ]
]
_INLINE_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span)(?:\s[^<>]*)?>")
_TOKENISED = re.compile(r" [.,](?: |$)")
# A tokeniser writes hyphens and dashes alike. Hyphens are far commoner, except before these words.
_SPACED_HYPHEN = re.compile(
    r" - (?<=\w - )(?=\w)(?!(?:an?|the|and|but|or|for|to|which|who|that|including|s?he|it|with|as"
    r"|was|is|has|have|were|are) (?!- ))"
)
# ftfy is slow, and has nothing to mend in ASCII with the odd quotation mark, dash or pound sign.
_MAY_BE_GARBLED = re.compile(r"[^\t\n -%'-~](?:(?<![“”‘’–—£€])|[^\x00-\x7f])")
_SPLIT_MOJIBAKE = re.compile(r"(â€|Ã|Â)\s(?=[^\x00-\x7f])")
# Windows-1252 has no character for the last byte of ”.
_LOST_CLOSING_QUOTE = "â€\ufffd"


@lru_cache(maxsize=20_000)
def clean(text: str) -> str:
    for token, bracket in _BRACKETS.items() if "B-" in text else ():
        text = text.replace(token, bracket)
    text = _INLINE_TAG.sub("", text)
    if _MAY_BE_GARBLED.search(text):
        text = _SPLIT_MOJIBAKE.sub(r"\1", text).replace(_LOST_CLOSING_QUOTE, "”")
        text = ftfy.fix_text(text, uncurl_quotes=False)
    text = " ".join(text.split())
    tokenised = _TOKENISED.search(text)
    for marks, pattern, replacement in _REPAIRS:
        for mark in marks:
            if mark in text:
                text = pattern.sub(replacement, text)
                break
    text = remove_dateline(text)
    return _SPACED_HYPHEN.sub("-", text) if tokenised else text


def remove_dateline(text: str) -> str:
    return text[dateline.end() :] if (dateline := _DATELINE.match(text)) else text
