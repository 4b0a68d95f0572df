"""What a reader needs to check an entry: how it was dated, and who else reports it."""

from collections.abc import Sequence
from datetime import date

from ntscot.clustering.same_event import SameEventFinder, select_independent
from ntscot.domain.corpus import Corpus
from ntscot.domain.dates import DateMention
from ntscot.domain.english.cleaning import clean
from ntscot.domain.english.repair import spell
from ntscot.domain.event_day import dating_mention, event_day
from ntscot.domain.report import SourceSentence
from ntscot.domain.state import RunState
from ntscot.domain.timeline import Entry, Sentence
from ntscot.temporal.multilingual import find_recent_days

_QUOTED_REPORTS = 3


def with_evidence(
    entries: Sequence[Entry], state: RunState, finder: SameEventFinder
) -> list[Entry]:
    """Add to each sentence its dating, and the other outlets that report its event."""
    corpus = finder.corpus

    def evidenced(sentence: Sentence, day: date) -> Sentence:
        cited, is_edited = corpus.sources_of(sentence), sentence.origin == "edited"
        # A count of reports would vouch for words that nothing has checked.
        reports = (
            []
            if is_edited
            else [
                *_get_cluster_sources(sentence, day, state, corpus),
                *finder.find_reports(sentence, day),
            ]
        )
        outlets = select_independent(cited[:1] if is_edited else [*cited, *reports])
        others = [source for source in outlets if source not in cited]
        dating, is_inferred = _how_dated(cited, day, corpus, is_edited)
        evidence = {
            "dating": dating,
            "date_inferred": is_inferred,
            "reports": len(outlets),
            "corroboration": [source.citation for source in others[:_QUOTED_REPORTS]],
        }
        return sentence.model_copy(update=evidence)

    return [
        Entry(date=entry.date, sentences=[evidenced(s, entry.date) for s in entry.sentences])
        for entry in entries
    ]


def notes_on(entries: Sequence[Entry], corpus: Corpus) -> list[str]:
    sources = [one for e in entries for s in e.sentences for one in corpus.sources_of(s)[:1]]
    notes = []
    if headlines := sum(source.is_headline for source in sources):
        notes.append(
            f"This timeline rests on headlines for {headlines:,} of {len(sources):,} sentences. "
            "A headline can appear a day or more after its event."
        )
    if foreign := sum(not report.is_english for report in corpus.on_topic):
        notes.append(
            f"Not in English: {foreign:,} of the {len(corpus.on_topic):,} articles on the topic. "
            "They are ranked by their day of publication, and are only ever quoted."
        )
    return notes


def _get_cluster_sources(
    sentence: Sentence, day: date, state: RunState, corpus: Corpus
) -> list[SourceSentence]:
    """Return the sources of the summaries in the cluster from which `sentence` was made."""
    summaries, article_ids = state.summaries, {one.article_id for one in sentence.citations}
    for draft in state.drafts:
        members = draft.cluster.members if draft.cluster.day == day else ()
        sources = [one for n in members for one in corpus.sources_of(summaries[n].sentence)[:1]]
        if any(source.article.id in article_ids for source in sources):
            return sources
    return []


def _how_dated(
    cited: Sequence[SourceSentence], day: date, corpus: Corpus, is_edited: bool
) -> tuple[str, bool]:
    """Return how `cited` gives `day`, and whether `day` is only the day of publication."""
    for source in cited:
        language = corpus.reports[source.article.id].language
        recent_days = find_recent_days(source.raw, source.article.published, language)
        for mention in filter(None, (dating_mention(source), *source.mentions, *recent_days)):
            if mention.date == day and not mention.in_dateline:
                return _worked_out(mention, source, corpus), False
    if is_edited and all(event_day(source) != day for source in cited):
        return f"From a person's edit, not from the quotation: {spell(day)}.", False
    if all(source.article.published != day for source in cited):
        return f"From other passages on this event, not from the quotation: {spell(day)}.", False
    if not cited[0].is_english:
        return f"The article is not in English, so its day of publication: {spell(day)}.", True
    if cited[0].is_headline:
        return f"Only a headline, so its day of publication: {spell(day)}.", True
    return f"The quotation gives no day for it, so the day of publication: {spell(day)}.", True


def _worked_out(mention: DateMention, source: SourceSentence, corpus: Corpus) -> str:
    words, published = clean(mention.text), source.article.published
    if str(mention.date.year) in words:
        return f"The quotation says “{words}”."
    clues = [f"“{words}”", f"published {spell(published)}"]
    earlier = [m for m in corpus.reports[source.article.id].mentions if m.start < mention.start]
    if mention.counts_from_previous:
        clues[1] = f"counted from “{clean(earlier[-1].text)}”"
    elif datelines := [m.date for m in earlier if m.in_dateline and m.date != published]:
        clues.append(f"datelined {spell(datelines[-1])}")
    if mention.year_is_guessed and (published - mention.date).days > 366:
        clues.append("with the year that other articles give")
    return f"{', '.join(clues)}, so {spell(mention.date)}."
