import pytest

from bot.records import Message
from bot.remix.refusals import TooLittleText
from bot.remix.spec import Unit
from tests.remix.generate.rig import History
from tests.remix.test_quality import HISTORY

CAT, DOG, OWL = "the cat sat on the mat", "my dog slept on the sofa", "an owl landed on the fence"


@pytest.mark.parametrize("unit", [None, Unit.SUBWORD])
@pytest.mark.parametrize("now", [None, "a spy landed on the moon", "an owl landed on the", OWL + " today", "hi"])
def test_a_message_that_has_changed_since_its_codes_were_read_is_left_out(now, unit):
    history = History(CAT, DOG, OWL)
    del history.messages[3]
    if now:
        history.messages[3] = Message(channel="", author="eve", content=now)
    assert {m.content for seed in range(8) for m in history.remix(seed, unit=unit).sentences[0].messages} == {CAT, DOG}


def test_when_every_message_has_gone_there_is_too_little_text():
    history = History(CAT, DOG)
    history.messages.clear()
    with pytest.raises(TooLittleText):
        history.remix()


def test_texts_are_fetched_in_batches():
    history = History(*(message["content"] for message in HISTORY))
    sentences = history.remix(paragraphs=10).sentences
    assert len(sentences) >= 30 and history.fetches < 2 * len(sentences)


def test_what_a_third_message_says_is_not_new():
    assert "the cat sat on the sofa" not in History(CAT, DOG, "look, the cat sat on the sofa").texts(order=2)


def test_marks_must_close_in_their_own_kind():
    history = History("we saw (the cat on the mat) today", "my dog [slept on the big sofa] again", CAT, DOG)
    assert all(("(" in text) == (")" in text) for text in history.texts())


def test_a_source_with_other_punctuation_is_not_new():
    assert "the cat sat on the sofa" not in History(CAT, "the cat, sat on the sofa", OWL).texts(order=2)
