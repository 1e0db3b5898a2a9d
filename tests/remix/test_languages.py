"""The short samples here are model-written."""

import gzip

import pytest

from bot.remix.select import chain_set
from tests.support.shared_data import DATA, needs_shared_data

SAMPLES = {
    "кошка": [
        "Вчера наша кошка долго спала на старом диване у окна.",
        "Мой брат любит читать книги на старом диване после работы.",
        "Соседская собака долго спала на крыльце под тёплым солнцем.",
    ],
    "القطة": [
        "نامت القطة الصغيرة طويلا في غرفة الجلوس بعد الغداء اليوم.",
        "يقرأ أخي الكبير كتابه الجديد في غرفة الجلوس كل مساء بهدوء.",
    ],
    "बिल्ली": [
        "कल हमारी छोटी बिल्ली घर के बाहर धूप में सो रही थी।",
        "मेरा बड़ा भाई रोज़ घर के बाहर दोस्तों से बात करता है।",
    ],
    "猫": ["昨日うちの猫は窓のそばでずっと昼寝をしていました。", "弟は毎朝早く窓のそばで新しい本を読むのが好きです。"],
    "狗": ["昨天我家的小狗在公园里面追着蝴蝶跑了很久。", "我的哥哥每天早上在公园里面安静地读一本新书。"],
}


def paragraphs(language, count):
    with gzip.open(DATA / "text" / f"{language}.txt.gz", "rt", encoding="utf-8") as lines:
        return [line.strip() for line, _ in zip(lines, range(count), strict=False) if line.strip()]


@pytest.mark.parametrize("topic", SAMPLES)
async def test_search_and_remix_need_no_setting(operator, topic):
    await operator.add(*SAMPLES[topic])
    for reply in await operator.many(f"!tellme about {topic}", 3):
        assert topic in reply and not any(reply in message for message in SAMPLES[topic])
        assert (" " in reply) == (" " in SAMPLES[topic][0])


@pytest.mark.parametrize(("asked", "topic"), [("кошками", "кошка"), ("قطة", "القطة")])
async def test_inflections_are_found_in_other_scripts(operator, asked, topic):
    await operator.add(*SAMPLES[topic])
    assert topic in await operator.ask(f"!tellme about {asked}")


@needs_shared_data
@pytest.mark.parametrize("language", ["finnish", "malayalam"])
async def test_subword_replies_are_new_and_made_of_real_words(operator, language):
    history = paragraphs(language, 300)
    await operator.add(*history)
    replies = await operator.many("!ramble unit:subword", 5)
    real = {word.strip(".,") for text in history for word in text.split()}
    used = [word.strip(".,") for reply in replies for word in reply.split()]
    assert not any(reply in text for reply in replies for text in history)
    assert sum(word in real for word in used) >= 0.9 * len(used)


@needs_shared_data
async def test_subwords_are_chosen_only_where_words_are_too_sparse(demo, monkeypatch):
    trained = []
    train = chain_set.train_subword_lexer
    monkeypatch.setattr(chain_set, "train_subword_lexer", lambda texts: trained.append(1) or train(texts))
    await demo.add(RARE := "Zyx qwv plonk quokka frob nix.", author="odd")
    assert await demo.ask("!tellme about quokka") != RARE
    assert not trained
    history = paragraphs("malayalam", 60)
    await demo.add(*history, author="lekha")
    for topic in history[20].split()[2:6]:
        assert await demo.ask(f"!mimic lekha about {topic}")
    assert trained
