"""How sentences get their words: by choosing among the sources' own, or by writing."""

from ntscot.domain.corpus import Corpus
from ntscot.domain.screen import Entailment
from ntscot.domain.state import RunState
from ntscot.wording.base import Wording
from ntscot.wording.condensed import Condensed
from ntscot.wording.generated import Generated
from ntscot.wording.grounded import Grounded

__all__ = ["Wording", "wording_for"]


def wording_for(state: RunState, corpus: Corpus, entailment: Entailment) -> Wording:
    if state.method.wording == "generated":
        return Generated(state.subject, state.method, corpus, entailment)
    if state.method.wording == "grounded":
        return Grounded(state.subject, state.method, corpus, entailment)
    return Condensed(state.subject, state.method, corpus)
