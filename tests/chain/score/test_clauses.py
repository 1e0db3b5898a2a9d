import numpy as np
import pytest

from bot.chain.score.clauses import FAULT, PHASE, Fault, Phase, follow_clauses
from bot.chain.score.lexicon import Role, find_roles, is_vivid
from tests.chain.score.splicing import codes


def follow(text):
    return follow_clauses(np.append(find_roles(np.array(codes(text), dtype=np.uint32)), Role.EDGE)[None])[0]


@pytest.mark.parametrize(
    ("text", "faults"),
    [
        ("I think the dog is hungry but we have no food", []),
        ("if it rains, we can stay in", []),
        ("the dog that we saw is hungry", []),
        ("is the dog hungry", []),
        ("I saw the dog is hungry", [Fault.STRAY_VERB]),
        ("I saw the dog he was hungry", [Fault.RUN_ON]),
        ("if it rains on the dog", [Fault.UNFINISHED]),
        ("the dog in the garden", [Fault.NO_VERB]),
    ],
)
def test_faults(text, faults):
    assert [fault for fault in FAULT[follow(text)] if fault != Fault.NONE] == faults


def test_another_language_stays_in_the_first_phases():
    assert set(PHASE[follow("eilen koira nukkui pihalla, mutta kissa ei")]) == {Phase.OPEN, Phase.SUBJECT}


def test_vivid_words_are_found_in_any_case():
    assert is_vivid(np.array(codes("the PIZZA process"), dtype=np.uint32)).tolist() == [False, True, False]
