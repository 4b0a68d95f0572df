"""Recent days in Spanish, French, German, Italian and Portuguese text.

Tense is not read, so a mention only counts once the model has named it as an event's date.
"""

import re
from datetime import date, timedelta

from ntscot.domain.dates import DateMention
from ntscot.domain.language import MAX_FOREIGN_EVENT_AGE_DAYS

# By language: today and yesterday; the weekdays from Monday; the months.
_WORDS = {
    "es": (
        "hoy ayer|anoche",
        "lunes martes miércoles jueves viernes sábado domingo",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    ),
    "fr": (
        "aujourd.hui hier",
        "lundi mardi mercredi jeudi vendredi samedi dimanche",
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    ),
    "de": (
        "heute gestern",
        "montag dienstag mittwoch donnerstag freitag samstag|sonnabend sonntag",
        "januar februar märz april mai juni juli august september oktober november dezember",
    ),
    "it": (
        "oggi ieri",
        "lunedì martedì mercoledì giovedì venerdì sabato domenica",
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre "
        "dicembre",
    ),
    "pt": (
        "hoje ontem",
        "segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo",
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    ),
}


def find_recent_days(text: str, published: date, language: str) -> list[DateMention]:
    """Return the mentions of `published` and of the MAX_FOREIGN_EVENT_AGE_DAYS days before it."""
    if language not in _WORDS:
        return []
    max_age = min(MAX_FOREIGN_EVENT_AGE_DAYS, published.toordinal() - 1)
    mentions = [
        DateMention(day, *match.span(), match[0], names_month=match[0][0].isdigit())
        for age in range(max_age + 1)
        for day in [published - timedelta(age)]
        for match in _compile_day_pattern(language, day, age).finditer(text)
    ]
    return sorted(mentions, key=lambda mention: mention.start)


def _compile_day_pattern(language: str, day: date, age: int) -> re.Pattern[str]:
    relative_words, weekdays, months = map(str.split, _WORDS[language])
    calendar_date = rf"0?{day.day}(?:\.|er|º)? (?:de )?{months[day.month - 1]}"
    forms = [
        *relative_words[age : age + 1],
        rf"(?:{weekdays[day.weekday()]})(?:morgen|abend|nachmittag)?(?!,? \d)",
        rf"{calendar_date}(?! (?:de )?(?!{day.year})\d{{4}})",
    ]
    return re.compile(rf"(?<![\w-])(?:{'|'.join(forms)})\b", re.IGNORECASE)
