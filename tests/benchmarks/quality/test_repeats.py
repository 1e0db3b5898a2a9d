from benchmarks.quality.repeats import count_repeats


def test_a_ramble_counts_once_if_six_of_its_words_came_before():
    assert count_repeats(["a b c d e f g", "x A, b c d e f g!", "a b c d e x"]) == 1


def test_a_ramble_does_not_repeat_itself_and_short_ones_never_count():
    assert count_repeats(["a a a a a a a a", "ok then", "ok then"]) == 0
