import random

import pytest

from benchmarks.quality import voices

SHOUT, MUTTER = "WHAT A GREAT DAY IT IS TODAY!!!", "well i guess that could be ok..."


def test_each_person_weighs_the_same_and_short_texts_are_not_attributed():
    texts = {"ada": [SHOUT] * 9 + ["hi"] * 9, "bob": [MUTTER], "cy": ["hi"]}
    figures = voices.measure_texts(texts, lambda own: ["ada"] * len(own))
    assert (figures.texts, figures.long, figures.recognised, figures.short) == (20, 10, 0.5, 0.5)


def test_pooled_cuts_weigh_the_same_and_are_surer_than_one():
    half = voices.measure_texts({"ada": [SHOUT, MUTTER] * 50}, lambda own: ["ada", "bob"] * 50)
    assert half.variance == pytest.approx(0.05**2)
    pooled = voices.pool([half, half._replace(long=10, recognised=1)])
    assert (pooled.long, pooled.recognised, pooled.variance) == (110, 0.75, half.variance / 2)


def test_a_regular_writes_in_both_periods():
    seen = {"early": [SHOUT] * 99, "both": [SHOUT] * 40, "busy": [SHOUT] * 50, "late": [SHOUT]}
    later = {"both": [SHOUT] * 99, "busy": [SHOUT] * 50, "late": [SHOUT] * 99}
    assert voices.choose_regulars(seen, later) == ["busy", "both"]


def test_the_classifier_goes_by_style():
    pytest.importorskip("sklearn", reason="`make bench` installs scikit-learn")
    classify = voices.train_classifier({"ada": [SHOUT] * 3, "bob": [MUTTER] * 3}, random.Random(1))
    assert list(classify(["I GUESS THAT IS OK!!!", "what a great day..."])) == ["ada", "bob"]
