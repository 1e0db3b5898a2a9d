import random

import pytest

from benchmarks.quality import voices

SHOUT, MUTTER = "WHAT A GREAT DAY IT IS TODAY!!!", "well i guess that could be ok..."


def test_each_person_weighs_the_same_and_short_texts_are_not_attributed():
    texts = {"ada": [SHOUT] * 9 + ["hi"] * 9, "bob": [MUTTER], "cy": ["hi"]}
    assert voices.measure_recognition(texts, lambda own: ["ada"] * len(own)) == 0.5
    assert voices.measure_short_share(texts) == 0.5


def test_a_regular_writes_in_both_periods():
    seen = {"early": [SHOUT] * 99, "both": [SHOUT] * 40, "busy": [SHOUT] * 50, "late": [SHOUT]}
    later = {"both": [SHOUT] * 99, "busy": [SHOUT] * 50, "late": [SHOUT] * 99}
    assert voices.choose_regulars(seen, later) == ["busy", "both"]


def test_the_classifier_goes_by_style():
    pytest.importorskip("sklearn", reason="`make bench` installs scikit-learn")
    classify = voices.train_classifier({"ada": [SHOUT] * 3, "bob": [MUTTER] * 3}, random.Random(1))
    assert list(classify(["I GUESS THAT IS OK!!!", "what a great day..."])) == ["ada", "bob"]
