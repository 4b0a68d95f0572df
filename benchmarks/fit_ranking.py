"""Fit the ranking's weights to reference timelines.

python benchmarks/fit_ranking.py t17 entities --out weights.json --held-out folds
ntscot eval t17 --mode extractive --weights folds

The second command scores each topic with weights that were fitted without it.
"""

import argparse
import logging
import math
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, fields
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from ntscot.corpus.analysis import analyze_corpus
from ntscot.domain.candidates import select_candidates
from ntscot.domain.corpus import Corpus
from ntscot.domain.english.words import content_words
from ntscot.domain.event_day import sentences_by_day
from ntscot.domain.ranking.burst import BurstIndex
from ntscot.domain.ranking.features import Prominence, Saliency, Weights, Word
from ntscot.domain.ranking.prominence import prominence
from ntscot.domain.ranking.saliency import Tallies
from ntscot.domain.ranking.vocabulary import Vocabulary
from ntscot.domain.settings import Settings
from ntscot.domain.shortlist import SUFFICIENT_EVIDENCE, count_evidence
from ntscot.evaluation.dataset import Topic, read_dataset
from ntscot.evaluation.tasks import tasks_for
from ntscot.evaluation.timelines import DatedSentences

# The inverse of the L2 penalty. Days are few, and overfit easily.
DAY_FREEDOM = 0.03
WORD_FREEDOM = 1.0
# A reference counts for no more than this many dates, and a date for this many words.
MOST_DATES = 20
MOST_WORDS = 60
# Shares are below 1 where log-counts are several, so they would be penalised more.
SHARES = {"listed": 2.5, "unlisted": 2.5}


@dataclass(frozen=True)
class Examples:
    """Each row has a label, a weight, and then the features."""

    topic: str
    days: NDArray[np.float64]
    words: NDArray[np.float64]


def examples_of(topic: Topic) -> list[Examples]:
    articles = topic.articles()
    return [
        examples_in(
            topic,
            analyze_corpus(task.within_span(articles), task.subject, task.settings.keywords),
            task.settings,
            reference,
        )
        for task, reference in zip(tasks_for(topic, Settings()), topic.references, strict=True)
    ]


def examples_in(
    topic: Topic, corpus: Corpus, told: Settings, reference: DatedSentences
) -> Examples:
    tallies, vocabulary, bursts = Tallies(corpus), Vocabulary(corpus), BurstIndex(corpus)
    weight = MOST_DATES / max(MOST_DATES, told.dates) / math.sqrt(len(topic.references))
    days, words = [], []
    for day, sentences in sorted(sentences_by_day(corpus).items()):
        candidates = select_candidates(sentences, day) if told.covers(day) else []
        if count_evidence(candidates) >= SUFFICIENT_EVIDENCE:
            found = vocabulary.words_of(day, candidates, told.sentences)
            said = prominence(candidates, found, bursts.find_bursts(day, found), corpus.keywords)
            days.append([day in reference, weight, *tallies.features(day).values(), *said.values()])
            if used := content_words(" ".join(reference.get(day, ()))):
                each = weight * min(1, MOST_WORDS / len(found))
                words += [[word in used, each, *one.values()] for word, one in found.items()]
    # The same for all of a task's days: these absorb its base rate, and play no part in ranking.
    sizes = np.log([told.dates, len(days) or 1, len(corpus.on_topic) or 1])
    return Examples(
        topic.name, np.array([[*row, *(10 * sizes)] for row in days]), np.array(words, dtype=float)
    )


def fit(examples: list[Examples]) -> Weights:
    days = np.vstack([one.days for one in examples if one.days.size])
    words = np.vstack([one.words for one in examples if one.words.size])
    names = [field.name for kind in (Saliency, Prominence) for field in fields(kind)]
    scale = np.array([SHARES.get(name, 1) for name in names])
    days[:, 2 : 2 + len(names)] *= scale
    # Doubled, so that an alpha of 0.5 gives log-odds.
    for_days = 2 * scale * regression(days, DAY_FREEDOM).coef_[0, : len(names)]
    for_words = regression(words, WORD_FREEDOM)
    for_words.coef_[0, 0] += for_words.intercept_[0]
    split = len(fields(Saliency))
    return Weights(
        saliency=Saliency(*for_days[:split].round(3).tolist()),
        prominence=Prominence(*for_days[split:].round(3).tolist()),
        word=Word(*for_words.coef_[0].round(3).tolist()),
    )


def regression(rows: NDArray[np.float64], freedom: float) -> LogisticRegression:
    model = LogisticRegression(alpha=1 / freedom, solver="newton-cholesky")
    return model.fit(rows[:, 2:], rows[:, 0], sample_weight=rows[:, 1])


def save(weights: Weights, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(weights.model_dump_json(indent=2) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the ranking's weights.")
    parser.add_argument("datasets", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True, help="The weights from all topics.")
    parser.add_argument("--held-out", type=Path, help="A folder for the weights without each.")
    arguments = parser.parse_args()
    logging.disable(logging.WARNING)
    topics = [topic for dataset in arguments.datasets for topic in read_dataset(dataset)]
    if arguments.held_out and len(topics) < 2:
        parser.error("--held-out needs at least two topics")
    with ProcessPoolExecutor() as pool:
        examples = [one for found in pool.map(examples_of, topics) for one in found]
    save(fit(examples), arguments.out)
    for topic in topics if arguments.held_out else ():
        others = [one for one in examples if one.topic != topic.name]
        save(fit(others), arguments.held_out / f"{topic.name}.json")


if __name__ == "__main__":
    main()
