"""Years on, "the crash on 5 May" still means the 5 May that the other articles attest."""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from functools import cache
from itertools import islice

from ntscot.domain.dates.resolver import DateMention
from ntscot.domain.english.words import content_words
from ntscot.domain.report import Report

_SURELY_THIS_YEAR_DAYS = 45
# Comparing every doubtful mention with every attesting one would be quadratic.
_MOST_WITNESSES = 200
_MIN_EPONYM_ARTICLES = 20
_MIN_EPONYM_DAYS = 20


class GuessedYears:
    def __init__(self) -> None:
        self._attested: dict[date, dict[str, tuple[Report, DateMention]]] = defaultdict(dict)
        self._guessed: list[tuple[Report, int, DateMention]] = []

    def add(self, report: Report) -> None:
        for n, mention in enumerate(report.mentions):
            age = (report.article.published - mention.date).days
            if mention.year_is_guessed:
                self._guessed.append((report, n, mention))
            if not mention.year_is_guessed or age <= _SURELY_THIS_YEAR_DAYS:
                self._attested[mention.date].setdefault(report.article.id, (report, mention))

    def correct(self) -> None:
        """Rewrites the reports' mentions."""
        attested = self._attested

        @cache
        def witnesses(day: date) -> list[set[str]]:
            return [_words_around(*one) for one in islice(attested[day].values(), _MOST_WITNESSES)]

        by_support = sorted(attested, key=lambda day: len(attested[day]))
        best = {(day.month, day.day): day for day in by_support}
        eponyms = self._find_eponyms()
        best |= eponyms
        for report, n, mention in self._guessed:
            guess = mention.date
            known = best.get((guess.month, guess.day), guess)
            if known >= guess:
                continue
            age = (report.article.published - guess).days
            if (guess.month, guess.day) in eponyms and not mention.in_dateline:
                report.mentions[n] = replace(mention, date=known)
            elif age > _SURELY_THIS_YEAR_DAYS and len(attested[known]) > max(
                1, 2 * len(attested[guess])
            ):
                words = _words_around(report, mention)
                if any(len(words & others) >= 2 for others in witnesses(known)):
                    report.mentions[n] = replace(mention, date=known)

    def _find_eponyms(self) -> dict[tuple[int, int], date]:
        """Return the days whose date has become an event's name, by month and day of the month.

        Articles go on naming such a day without its year, on many different days.
        """
        days: dict[tuple[int, int], list[date]] = defaultdict(list)
        published_on: dict[tuple[int, int], set[date]] = defaultdict(set)
        for report, _, mention in self._guessed:
            if (report.article.published - mention.date).days > _SURELY_THIS_YEAR_DAYS:
                published_on[mention.date.month, mention.date.day].add(report.article.published)
        for day, articles in self._attested.items():
            if len(articles) >= _MIN_EPONYM_ARTICLES:
                days[day.month, day.day].append(day)
        return {key: min(days[key]) for key in days if len(published_on[key]) >= _MIN_EPONYM_DAYS}


def _words_around(report: Report, mention: DateMention) -> set[str]:
    text = report.article.body
    before = text[max(0, mention.start - 100) : mention.start]
    return content_words(f"{before} {text[mention.end : mention.end + 100]}")
