"""Days named in English news text, resolved against the publication date."""

from ntscot.domain.dates.resolver import DateMention, resolve_dates

__all__ = ["DateMention", "resolve_dates"]
