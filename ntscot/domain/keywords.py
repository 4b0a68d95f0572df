"""The topic's keywords, with the short forms that the articles use."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from ntscot.domain.english.grammar import FUNCTION_WORDS, TITLES
from ntscot.domain.english.searching import Clued, caseless_clued, clued, with_any_accents
from ntscot.domain.english.words import content_words, stem
from ntscot.domain.language import FOREIGN_FUNCTION_WORDS

_TOPIC_WORD = re.compile(r"[\w\u0900-\u0e7f]+(?:[-.&'’]\w+)*")
# Thai, Chinese, Japanese and Korean run on with no space between words.
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u2e80-\ud7ff]")
# Named by its own range, and without case: the others' would take long to compile for each topic.
_SPACED_LETTER = r"(?-i:(?=[\0-\u0dff])\w)"
_SAYS_NOTHING = (
    FUNCTION_WORDS
    | FOREIGN_FUNCTION_WORDS
    | {
        "timeline",
        "news",
        "story",
        "history",
        "events",
        "latest",
        "happened",
    }
)
# Words by which people name a story, whether or not its articles use them.
_FRAMES_A_STORY = content_words(
    "saga scandal crisis affair case controversy career life fallout aftermath disaster tragedy "
    "developments coverage chronology rise fall row dispute conflict situation troubles key major "
    "legal court"
)
_GAP = r"[\s-]+"
_LONGEST_NAME = 5
# The least share of its rarest word's texts that a phrase needs in order to be one term.
_MIN_NAME_SHARE, _MIN_COMPOUND_SHARE = 0.5, 0.85
_CAPITALISED_BEFORE = re.compile(r"([A-Z](?<!\w.)[a-z]+) $")


def _pattern(form: str) -> str:
    if form.isupper() and len(form) <= 3:  # "US" is not "us"
        return "(?-i:" + r"\.?".join(map(re.escape, form)) + ")"
    if not form.isalpha():
        return _GAP.join(map(with_any_accents, re.split(_GAP, form)))
    if len(form) <= 3:
        return f"{with_any_accents(form)}s?"
    if _is_inflected(form):
        return with_any_accents(stem(form)) + r"(?:\w?(?:ing|ed|es|ers?)|\w?s|[ey]|i?ans?|i|ic)?"
    # A name, and the adjective made from it.
    return rf"(?:{with_any_accents(form)}s?|{with_any_accents(form.rstrip('aey'))}(?:i?ans?|ese|i))"


def _clues(form: str) -> list[str]:
    """What every match of the form's pattern starts with."""
    if form.isupper() and len(form) <= 3:
        return [form[:2], f"{form[0]}."]
    if not form.isalpha() or len(form) <= 3:
        return re.split(_GAP, form)[:1]
    return [stem(form) if _is_inflected(form) else form.rstrip("aey")]


def _is_inflected(form: str) -> bool:
    return form.islower() and len(stem(form)) > 3


def _compile(*forms: str, surname: str | None = None) -> Clued:
    pattern = f"(?:{'|'.join(map(_pattern, forms))})"
    if not any(map(_UNSPACED.search, forms)):
        pattern = f"(?<!{_SPACED_LETTER}){pattern}(?!{_SPACED_LETTER})"
    clues = [clue for form in forms for clue in _clues(form)]
    if surname:
        return caseless_clued(rf"{pattern}|\b(?-i:{re.escape(surname)})\b", *clues, surname)
    return caseless_clued(pattern, *clues)


@dataclass(frozen=True)
class Term:
    """One thing that the topic names: its full form, then any shorter ones."""

    forms: tuple[str, ...]
    surname: str | None = None
    is_name: bool = False

    @property
    def is_generic(self) -> bool:
        """Whether it could describe any story, as "saga" does."""
        return not self.is_name and stem(self.forms[0]) in _FRAMES_A_STORY

    @cached_property
    def _full(self) -> Clued:
        return _compile(*self.forms)

    @cached_property
    def _any(self) -> Clued:
        return _compile(*self.forms, surname=self.surname)

    def positions(self, text: str) -> list[int]:
        found = [match.start() for match in self._any.finditer(text)]
        if not found or not self.surname:
            return found
        # "Ann Reed" is not Tom Reed, and where she is named more often a bare "Reed" is hers too.
        full = [match.start() for match in self._full.finditer(text)]
        others = {start for start in set(found).difference(full) if _follows_a_name(text, start)}
        return (
            full if len(others) > len(full) else [start for start in found if start not in others]
        )

    def is_in(self, text: str) -> bool:
        return bool(self._any.search(text))


@dataclass(frozen=True)
class Keywords:
    """The terms that name the topic. `given` ones are the user's, and are alternatives."""

    terms: tuple[Term, ...]
    given: bool = False

    def named_in(self, text: str) -> float:
        """How fully a sentence names the topic, from 0 to 1. Its names count for most."""
        found = [term for term in self.terms if term.is_in(text)]
        if not found or self.given or len(found) == len(self.terms):
            return float(bool(found))
        lacks_names = any(t.is_name for t in self.terms) and not any(t.is_name for t in found)
        return 0.5 if lacks_names else 0.85

    @cached_property
    def words(self) -> frozenset[str]:
        """What a reader of this timeline needs no introduction to."""
        return frozenset(
            w
            for form in self.forms
            for word in form.split()
            for w in (word, word.lower(), word.title())
        )

    @cached_property
    def stems(self) -> set[str]:
        return content_words(" ".join(self.forms))

    @property
    def forms(self) -> list[str]:
        return [form for term in self.terms for form in (*term.forms, term.surname) if form]


def derive_terms(topic: str, texts: Sequence[str]) -> tuple[Term, ...]:
    """Split `topic` into words, and into the names that `texts` write as one."""
    words = [re.sub(r"['’]s$", "", word) for word in _TOPIC_WORD.findall(topic)]
    words = [part for word in words for part in _parts(word, texts)]
    return tuple(dict.fromkeys(_terms(words, texts))) or (Term((topic,)),)


def _parts(word: str, texts: Sequence[str]) -> list[str]:
    """Split a hyphenated `word` unless `texts` mostly write its parts together."""
    if "-" not in word:
        return [word]
    phrase_count = sum(bool(match) for match in map(_compile(word).search, texts))
    parts = word.split("-")
    return [word] if _get_phrase_share(parts, phrase_count, texts) >= _MIN_COMPOUND_SHARE else parts


def _get_phrase_share(words: Sequence[str], phrase_count: int, texts: Sequence[str]) -> float:
    """Return `phrase_count` as a share of the texts that have the rarest of `words`."""
    rarest_count = min(sum(word in text for text in texts) for word in words)
    return phrase_count / max(1, rarest_count)


def _terms(words: list[str], texts: Sequence[str]) -> Iterator[Term]:
    while words:
        word, length = words[0], 1
        is_acronym = word.isupper() and len(word) > 1
        means_something = is_acronym or not (word.lower() in _SAYS_NOTHING or word.isdigit())
        shortest = 1 if means_something else 2
        for count in range(min(len(words), _LONGEST_NAME), shortest - 1, -1):
            if name := _as_name(words[:count], texts):
                yield _with_short_forms(name, texts)
                length = count
                break
        else:
            if means_something:
                yield Term((word if is_acronym else word.lower(),))
        words = words[length:]


def _as_name(words: list[str], texts: Sequence[str]) -> str | None:
    """The words as the articles spell them, if they write them as one name."""
    if words[0].lower() in {"the", "a", "an", "in", "on", "of"}:
        return None
    before = r"(?<=[a-z,] )" if len(words) == 1 else r"(?<!\w)"  # any opening has a capital
    pattern = caseless_clued(rf"{before}{_GAP.join(map(with_any_accents, words))}(?!\w)", words[0])
    spellings = Counter(match[0] for text in texts for match in pattern.finditer(text))
    if len(words) == 1 and words[0].isupper():
        return words[0] if words[0] in spellings else None
    if not spellings:
        return None
    name = " ".join(spellings.most_common(1)[0][0].replace(" - ", "-").split())
    if not all(word[0].isupper() or word in {"of", "de", "al"} for word in name.split()):
        return None
    if len(words) == 1:
        return name
    # Names that are only adjacent in some headlines are not one name.
    share = _get_phrase_share(re.split(_GAP, name), spellings.total(), texts)
    return name if share >= (_MIN_NAME_SHARE if " " in name else _MIN_COMPOUND_SHARE) else None


def _follows_a_name(text: str, position: int) -> bool:
    before = _CAPITALISED_BEFORE.search(text[max(0, position - 25) : position])
    return bool(before and before[1] not in TITLES and before[1].lower() not in FUNCTION_WORDS)


def _with_short_forms(name: str, texts: Sequence[str]) -> Term:
    if " " not in name:
        return Term((name,), is_name=True)
    full = _compile(name)
    naming = [text for text in texts if full.search(text)]
    capitals = [word for word in name.split() if word[0].isupper()]
    initials = "".join(word[0] for word in capitals)
    acronym = clued(rf"\b{re.escape(initials)}\b", initials)
    has_acronym = sum(bool(acronym.search(text)) for text in naming) >= len(naming) / 4
    last = name.split()[-1]
    alone = clued(rf"(?<![Tt]he )\b{re.escape(last)}\b(?! [A-Z])", last)
    uses_surname = sum(
        any(not _follows_a_name(text, match.start()) for match in alone.finditer(text))
        for text in (full.removed_from(text) for text in naming)
    )
    return Term(
        forms=(name, initials) if has_acronym else (name,),
        surname=last if uses_surname >= len(naming) / 5 else None,
        is_name=True,
    )
