"""What became of the input's records, for a terminal or as JSON."""

from collections import defaultdict
from typing import Any, get_args

from ntscot.domain.account import Account, Fate, FileAccount, Outcome
from ntscot.domain.language import is_english
from ntscot.domain.timeline import ArticleCounts
from ntscot.render.common import counted, one_line

_FATES: tuple[Fate, ...] = get_args(Fate)
_HAS_COLUMNS = {"JSON", "CSV", "Excel", "spreadsheet", "Parquet"}
_LONGEST_TITLE = 70


def account_as_line(account: Account | None, articles: ArticleCounts | None = None) -> str:
    parts = []
    if account:
        counts = account.counts
        fates = ", ".join(f"{counts[fate]:,} {fate}" for fate in _FATES if counts[fate])
        parts.append(f"{counted(len(account.outcomes), 'record')}: {fates or 'none'}.")
    if articles:
        parts.append(f"{articles.off_topic:,} of {counted(articles.total, 'article')} off topic.")
    return " ".join(parts)


def account_as_text(account: Account) -> str:
    by_file, files = defaultdict(list), {file.name: file for file in account.files}
    for outcome in account.outcomes:
        by_file[outcome.file].append(outcome)
    lines = []
    for name, outcomes in by_file.items():
        if (file := files.get(name)) and outcomes[0].place:
            lines += ["", one_line(f"{name}: {_described(file, outcomes)}")]
        lines += map(_row, outcomes)
    lines += ["", account_as_line(account)]
    if articles := account.articles:
        days = [article.published for article in articles]
        lines.append(f"Published from {min(days)} to {max(days)}.")
    if headlines := sum(not article.text for article in articles):
        lines.append(f"Only a headline: {headlines:,}.")
    if foreign := sum(not is_english(article.body) for article in articles):
        lines.append(f"Not in English: {foreign:,}.")
    return "\n".join(lines).strip() + "\n"


def account_as_document(account: Account) -> dict[str, Any]:
    days = [str(article.published) for article in account.articles]
    counts = account.counts
    return {
        "records": len(account.outcomes),
        "counts": {fate: counts[fate] for fate in _FATES},
        "first_day": min(days, default=None),
        "last_day": max(days, default=None),
        "files": [
            {"name": file.name, "format": file.format, "columns": _columns(file)}
            for file in account.files
        ],
        "articles": [
            article.model_dump(mode="json", exclude={"text"})
            | {"where": one.where, "status": one.fate, "duplicate": one.fate == "duplicate"}
            | {"text_chars": len(article.text)}
            for one in account.outcomes
            if (article := one.article)
        ],
        "skipped": [
            {"where": one.where, "status": one.fate, "reason": one.reason}
            for one in account.skipped
        ],
    }


def _columns(file: FileAccount) -> dict[str, list[str]]:
    return file.columns if file.format in _HAS_COLUMNS else {}


def _described(file: FileAccount, outcomes: list[Outcome]) -> str:
    chosen = (f"{field} from {' or '.join(names)}" for field, names in _columns(file).items())
    return "; ".join([f"{file.format}, {counted(len(outcomes), 'record')}", *chosen])


def _row(outcome: Outcome) -> str:
    words = outcome.reason
    if article := outcome.article:
        words = f"{article.published} {words or (article.title or article.text)[:_LONGEST_TITLE]}"
    return f"{outcome.fate:<11}{one_line(outcome.where)}  {one_line(words)}"
