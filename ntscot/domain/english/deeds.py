"""Verbs of definite deeds. Reports of one event swap those on a line freely."""

from ntscot.domain.english.words import stem

_GROUPS = """
resigned quit stepped
closed shut
died killed
fell fallen dropped plunged slumped tumbled slid declined
rose risen jumped climbed soared surged gained rallied
arrested detained held
charged indicted
convicted found
acquitted cleared
sentenced jailed
sacked fired dismissed ousted removed
named appointed picked chose chosen selected hired
began begun started opened launched
approved passed backed
cancelled canceled scrapped dropped abandoned
postponed delayed
bought acquired purchased
freed released
hit struck
won beat beaten defeated
signed agreed
elected sworn
filed sued
admitted pleaded
banned barred
suspended halted
collapsed
declared
imposed
rejected vetoed
ruled
voted
announced unveiled
"""
_GROUPS_OF = {
    verb: {n for n, group in enumerate(_GROUPS.splitlines()) if verb in group.split()}
    for verb in _GROUPS.split()
}


def is_deed(verb: str) -> bool:
    return verb in _GROUPS_OF


def are_synonyms(one: str, other: str) -> bool:
    return stem(one) == stem(other) or bool(
        _GROUPS_OF.get(one, set()) & _GROUPS_OF.get(other, set())
    )
