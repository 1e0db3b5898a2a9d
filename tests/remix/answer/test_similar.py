from bot.remix.answer.bags import Bags, Frequencies
from bot.remix.answer.prompt import parse_prompt
from bot.remix.answer.similar import rate_similarity
from bot.text.lexer import WORDS, header


def test_rare_words_order_and_brevity_make_a_message_alike():
    falling = ["Is the kiln hot?", "the kiln is hot", "is the kiln by the old shed wall?", "is the bus late?", "no"]
    texts = falling + [f"is the {number} here" for number in range(30)]
    messages = Bags(b"".join(header(row) + WORDS.pack(text) for row, text in enumerate(texts)))
    rated = rate_similarity(messages, parse_prompt("is the kiln hot?"), Frequencies(messages))[: len(falling)].tolist()
    assert rated == sorted(set(rated), reverse=True) and round(rated[0], 6) == 1 and rated[-1] == 0
