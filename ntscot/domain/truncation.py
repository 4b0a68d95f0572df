"""Feeds and news APIs cut a text off, and say so at its end."""

import re

from ntscot.domain.language import plain_sentence_spans

_ELLIPSIS = r"(?:…|\.\.\.|&#8230;|&hellip;)"
_READ_ON = r"(?:Continue reading|Read [Mm]ore|Read the full story)"
TRUNCATION_MARK = rf"\[\+?\d+ (?:chars|symbols)\]|\[ ?{_ELLIPSIS} ?\]$"
_CUT_OFF = re.compile(
    rf"(?:{TRUNCATION_MARK}|{_ELLIPSIS}|\b{_READ_ON}\W{{0,5}}|{_ELLIPSIS}\]?\s*{_READ_ON}.{{0,200}}"
    r"|\bThe post .{1,300} (?:appeared first|first appeared) on .{1,80}"
    r"|ONLY AVAILABLE IN PAID PLANS)\s*$"
)
_CLUES = "]", "…", "...", "&", "Read ", "Continue", "The post", "PLANS"
_IS_WHOLE = re.compile(r"(?<=[.!?。！？])|(?<=[.!?][\"'”’)])|(?=\n\n)")
_LONGEST_MARK = 420


def whole_sentences(text: str) -> str:
    """The text less any such mark, and less the sentence that was cut. Its start stays as it is."""
    if not (mark := _mark_before(text, len(text))):
        return text
    # The added word shows whether a last full stop ends a sentence.
    *spans, _ = plain_sentence_spans(f"{text[: mark.start()]} X")
    ends = (end for _, end in reversed(spans) if _IS_WHOLE.match(text, end))
    return text[: next((end for end in ends if not _mark_before(text, end)), 0)]


def _mark_before(text: str, end: int) -> re.Match[str] | None:
    start = max(0, end - _LONGEST_MARK)
    could_have_one = any(text.find(clue, start, end) >= 0 for clue in _CLUES)
    return _CUT_OFF.search(text, start, end) if could_have_one else None
