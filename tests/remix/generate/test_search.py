from tests.remix.generate.rig import History

WHOLE = [
    "I think my cat sleeps in the shed all day.",
    "You know your dog swims in the bath after dinner.",
    "We hear an owl sings in the barn at night.",
    "They say this goose hides in the pond on Sundays.",
]
FRAGMENTS = ["and = 1 of x1 in the box = to the", "or = 2 by x2 in the bin = with a"]


def test_whole_sentences_win_over_fragments():
    assert not any("=" in text for text in History(*WHOLE, *FRAGMENTS).texts())
