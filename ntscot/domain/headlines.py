"""A headline that stands for its article: alone, or above the few lines that a feed gives."""

import re

from ntscot.domain.articles import Article

_LONGEST_TEASER = 1500
_SUFFIX = re.compile(r" [-–—] (?!.* [-–—] )(.{2,50})$")
_DOMAIN = re.compile(r"[\w-]+(?:\.[a-z]{2,})+")
_NOT_LETTERS = re.compile(r"[\W_]+|^the ")
_FORMAT_LABEL = re.compile(
    r"(?:[^:|]{0,40}\b(?:live|updates?|latest|news)|breaking|exclusive|watch|video|photos"
    r"|in (?:pictures|photos)) ?: (?=\S+ \S+ \S)",
    re.IGNORECASE,
)
_NON_NEWS_LABEL = re.compile(
    r"(?:^|\| )(?:opinion|op-ed|editorial|column|comment|commentary|analysis|letters?|podcast"
    r"|opini[oó]n|an[aá]lisis|meinung|kommentar|tribune|opinione|opinião)\b ?(?:[:|–—-]|$)",
    re.IGNORECASE,
)
_NON_NEWS_PATH = re.compile(r"/(?:opinions?|op-eds?|editorials?|columnists|commentisfree)/")


def has_non_news_label(article: Article) -> bool:
    """Whether the title or the URL labels `article` as opinion or analysis."""
    return bool(_NON_NEWS_LABEL.search(article.title) or _NON_NEWS_PATH.search(article.url))


def find_headline_span(article: Article) -> tuple[int, int]:
    """Return the headline's span in `article.body`, or (0, 0) if the body has none.

    The span excludes a format label ("Live updates:") and the outlet's name.
    """
    end = _find_headline_end(article)
    label = _FORMAT_LABEL.match(article.title, 0, end)
    return label.end() if label else 0, end


def _find_headline_end(article: Article) -> int:
    title, text = article.title, article.text
    if text and not (title and len(text) < _LONGEST_TEASER and text.startswith(f"{title}\n\n")):
        return 0
    words = max(title.split(" | "), key=lambda part: len(part.split()))
    if not title.startswith(words):  # a section's name comes first
        return len(title)
    if suffix := _SUFFIX.search(words):
        outlet = _NOT_LETTERS.sub("", suffix[1].lower())
        site = "".join(article.url.split("/")[2:3])
        own_names = _NOT_LETTERS.sub("", f"{article.source}{site}".lower())
        is_its_own = len(outlet) > 1 and outlet in own_names
        # An aggregator always adds the outlet. Any other name there may say who is speaking.
        if is_its_own or site == "news.google.com" or _DOMAIN.fullmatch(suffix[1]):
            words = words[: suffix.start()]
    return len(words.rstrip()) or len(title)
