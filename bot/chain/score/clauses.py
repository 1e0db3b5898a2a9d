"""Follows how far a sentence has got in its clause, with a small automaton over the roles of its words.

Two sources can be joined safely where the automaton is in the same state in both. Most bad joins are not:

    You need to migrate your coins if you have | any left          nothing is owed
    If you have | questions just post them here                    a main clause is owed

It is no parser: it knows a few hundred English words, and in other languages never leaves its first two states.
"""

from enum import IntEnum, auto
from itertools import pairwise, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.chain.score.lexicon import Role, Roles

Steps = NDArray[np.intp]  # each is a state together with the role that was read in it


class Phase(IntEnum):
    OPEN = auto()  # a clause is about to begin
    SUBJECT = auto()  # it has no verb yet
    INVERTED = auto()  # a question has had its auxiliary, and its subject is next
    PREDICATE = auto()
    LINKED = auto()  # after "and" or "I think": a new clause may begin, or this one go on


class Wants(IntEnum):
    ANYTHING = auto()
    NOUN = auto()
    VERB = auto()


class Owes(IntEnum):
    NOTHING = auto()
    MAIN_CLAUSE = auto()  # after "if it rains"
    MAIN_VERB = auto()  # after "the dog that barks"


class Fault(IntEnum):
    NONE = auto()
    STRAY_VERB = auto()  # "I fed the dog is hungry"
    RUN_ON = auto()  # "I fed the dog he was hungry"
    UNFINISHED = auto()  # "if it rains"
    NO_VERB = auto()  # "the dog in the garden"


class State(NamedTuple):
    phase: Phase = Phase.OPEN
    wants: Wants = Wants.ANYTHING
    owes: Owes = Owes.NOTHING


_AUXILIARIES = (Role.BE, Role.HAVE, Role.MODAL)
_VERBS = (Role.VERB, Role.THINK)
_PASSED_OVER = (Role.MARK, Role.INTERJECTION, Role.ADVERB)


def advance(state: State, role: Role) -> tuple[State, Fault]:
    """Read one more token."""
    if role is Role.EDGE:
        if state.owes is not Owes.NOTHING:
            return State(), Fault.UNFINISHED
        return State(), Fault.NO_VERB if state.phase is Phase.SUBJECT else Fault.NONE
    if role in _PASSED_OVER:
        return state, Fault.NONE
    if role in (Role.COMMA, Role.AND, Role.BUT, Role.IF, Role.WH, Role.THAT):
        return _read_link(state, role), Fault.NONE
    if role in (Role.SUBJECT, Role.SUBJECT_VERB):
        return _read_subject(state, role)
    if role in _AUXILIARIES or (role in _VERBS and state.wants is not Wants.NOUN):
        return _read_verb(state, role)
    return _read_phrase(state, role), Fault.NONE


def _read_link(state: State, role: Role) -> State:
    phase, wants, owes = state
    has_verb = phase in (Phase.PREDICATE, Phase.LINKED)
    if role is Role.IF:
        return State(owes=owes if has_verb else Owes.MAIN_CLAUSE)
    if role is Role.BUT:
        return State()
    if role is Role.THAT and (wants is Wants.NOUN or phase in (Phase.OPEN, Phase.INVERTED)):
        return _read_phrase(state, Role.DEMONSTRATIVE)
    if role in (Role.WH, Role.THAT) and phase is Phase.SUBJECT:
        return State(owes=Owes.MAIN_VERB)
    if role is Role.COMMA and (owes is Owes.MAIN_CLAUSE or not has_verb):
        return State(owes=Owes.NOTHING if has_verb else owes)
    return State(Phase.LINKED if has_verb else phase, owes=owes)


def _read_subject(state: State, role: Role) -> tuple[State, Fault]:
    phase, _, owes = state
    fault = Fault.NONE
    if phase is Phase.PREDICATE:
        fault, owes = Fault.RUN_ON if owes is Owes.NOTHING else Fault.NONE, Owes.NOTHING
    if role is Role.SUBJECT_VERB or phase is Phase.INVERTED:
        return State(Phase.PREDICATE, owes=owes), fault
    return State(Phase.SUBJECT, Wants.VERB, owes), fault


def _read_verb(state: State, role: Role) -> tuple[State, Fault]:
    phase, wants, owes = state
    fault = Fault.NONE
    if phase is Phase.OPEN and role in (Role.BE, Role.MODAL) and owes is Owes.NOTHING:
        return State(Phase.INVERTED), fault
    if phase is Phase.PREDICATE and wants is not Wants.VERB:
        if owes is Owes.NOTHING and role in (Role.BE, Role.MODAL):
            fault = Fault.STRAY_VERB
        owes = Owes.NOTHING
    wants = Wants.VERB if role is Role.MODAL else Wants.ANYTHING
    return State(Phase.LINKED if role is Role.THINK else Phase.PREDICATE, wants, owes), fault


def _read_phrase(state: State, role: Role) -> State:
    phase, wants, owes = state
    if role is Role.TO:
        return State(Phase.SUBJECT if phase is Phase.OPEN else phase, Wants.VERB, owes)
    if wants is Wants.VERB and role in (Role.NOUN, Role.PARTICIPLE, Role.GERUND, Role.PREPOSITION):
        return State(Phase.PREDICATE, owes=owes)  # a verb that is not listed, or "I like"
    if phase is Phase.SUBJECT and role is Role.PARTICIPLE and wants is Wants.ANYTHING:
        return State(Phase.PREDICATE, owes=owes)
    if role is Role.PRONOUN and phase in (Phase.OPEN, Phase.LINKED) and wants is not Wants.NOUN:
        return State(Phase.SUBJECT if phase is Phase.OPEN else phase, Wants.VERB, owes)
    opens = role in (Role.DETERMINER, Role.PREPOSITION) or (role is Role.ADJECTIVE and wants is Wants.NOUN)
    if phase is Phase.INVERTED:
        return State(phase, Wants.NOUN) if opens else State(Phase.PREDICATE)
    return State(Phase.SUBJECT if phase is Phase.OPEN else phase, Wants.NOUN if opens else Wants.ANYTHING, owes)


# The automaton as tables that a step indexes. The first state is the one in which a sentence begins.
_STATES = [State(*fields) for fields in product(Phase, Wants, Owes)]
_ROLE_SLOTS = len(Role) + 1
_FIRST_STEP = {state: index * _ROLE_SLOTS for index, state in enumerate(_STATES)}
_MOVES = [advance(state, role) for state in _STATES for role in (Role.EDGE, *Role)]
NEXT_STATE = np.array([_FIRST_STEP[state] for state, _ in _MOVES])
PHASE = np.array([state.phase for state, _ in _MOVES], dtype=np.uint8)  # after the step
FAULT = np.array([fault for _, fault in _MOVES], dtype=np.uint8)


def follow_clauses(roles: Roles) -> Steps:
    """Run the automaton along the last axis, for all rows at once, and return its step at each token."""
    steps = np.array(np.moveaxis(roles, -1, 0), dtype=np.intp, order="C")
    for before, step in pairwise(steps):
        step += NEXT_STATE.take(before)
    return np.moveaxis(steps, 0, -1)
