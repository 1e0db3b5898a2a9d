"""A reply in the making: sentences are added until it has its start, its topic and all its voices."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from bot.archive.tables.people import key_of
from bot.chain.limits import Limits
from bot.errors import Refusal
from bot.records import Person
from bot.remix.generate.generator import SentenceGenerator
from bot.remix.refusals import TooLittleText
from bot.remix.result import Remix, Sentence
from bot.remix.select.anchors import Locate, Topic, locate_anywhere, locate_opening
from bot.remix.spec import RemixSpec
from bot.text.kinds import PUNCTUATION, Kind

_LEAN = 0.7  # how often a ramble starts from recent talk, once there is enough of it
_ENOUGH_RECENT_BYTES = 2400
_PARAGRAPH_SENTENCES = (3, 6)
_FILLING_ROUNDS = 3
_USUAL_MOST_WORDS = 50
_SHORT_QUOTE_WORDS = 7


Accept = Callable[[Sentence], bool]


def _anything(sentence: Sentence) -> bool:
    return True


class RemixBuilder:
    """Collects the sentences of one reply, within its limit on words."""

    def __init__(self, generator: SentenceGenerator, spec: RemixSpec, rng: np.random.Generator) -> None:
        self._generator, self._spec, self._rng = generator, spec, rng
        self.sentences: list[Sentence] = []

    def text(self) -> str:
        return _run_together(self.sentences)

    def _add(self, locate: Locate, accept: Accept = _anything, share: int = 1) -> None:
        short = self._generator.quote(locate, 0, _SHORT_QUOTE_WORDS)
        if not (
            self._try(locate, accept, share) or self._quote_and_go_on(short, accept) or self._settle(locate, accept)
        ):
            raise TooLittleText(self._spec)

    def open_with_start(self, topic: Topic | None) -> None:
        """Add a sentence that begins with the start words and, if it can, holds the topic too."""
        locate = locate_opening(self._spec.start, self._spec.strict)
        if not len(locate(self._generator.chains.narrow).starts):
            if self._spec.strict:
                raise Refusal("No sentence I may repeat here starts that way. Try `strict:no`, or fewer words.")
            raise Refusal("I haven't heard those start words in anything I may repeat here. Try fewer.")
        if not (topic and self._try(locate, partial(_mentions, topic))):
            self._add(locate, share=2 if topic else 1)

    def add_topic(self, topic: Topic) -> None:
        """Add a sentence for each piece of the topic that the reply still lacks."""
        pieces = topic.apart or (topic,)
        for done, piece in enumerate(pieces):
            if not piece.is_in(self.text()):
                try:
                    self._add(piece.locate, partial(_mentions, piece), share=len(pieces) - done)
                except TooLittleText:
                    # Said only in a list or a paste: name it, and talk on.
                    named = self._generator.quote(piece.locate, 0, _SHORT_QUOTE_WORDS, bare=True)
                    if not self._quote_and_go_on(named, partial(_mentions, piece)):
                        raise

    def add_unheard_voices(self, first_part: int) -> None:
        """Add sentences until everyone in a blend has spoken. Their parts of the chain begin at `first_part`."""
        people = self._spec.people
        sizes = np.diff(self._generator.chains.narrow.edges)[first_part : first_part + len(people)]
        # The quietest goes first: the others are easily found to finish a sentence of theirs.
        for index in sizes.argsort(kind="stable").tolist():
            unheard = [person for person in people if not any(_speaks_in(person, one) for one in self.sentences)]
            if people[index] in unheard:
                locate = locate_anywhere(self._rng, first_part + index)
                self._add(locate, partial(_speaks_in, people[index]), share=(len(unheard) + 2) // 2)

    def add_anything(self) -> None:
        """Add a sentence on no topic, most often from recent talk if the request leans to that."""
        if self._spec.lean_to is not None:
            recent_bytes = 4 * np.diff(self._generator.chains.narrow.edges)[0]
            leans = self._rng.random() < _LEAN * min(1, recent_bytes / _ENOUGH_RECENT_BYTES)
            if leans and self._try(locate_anywhere(self._rng, part=0), _anything):
                return
        if not (
            self._try(locate_anywhere(self._rng), _anything) or self._settle(locate_anywhere(self._rng), _anything)
        ):
            raise TooLittleText(self._spec)

    def fill_paragraphs(self, count: int, topic: Topic | None) -> Remix:
        """Add sentences, on the topic while there are any, and set them all as paragraphs."""
        lengths = self._rng.integers(*_PARAGRAPH_SENTENCES, size=count)
        wanted = max(int(lengths.sum()), len(self.sentences))
        on_topic = [topic.locate] if topic else []
        for locate in on_topic + [locate_anywhere(self._rng)] * _FILLING_ROUNDS:
            more = self._generator.generate(locate, self._limits(), wanted)
            while len(self.sentences) < wanted and self._words_left() >= Limits.min_words:
                if (sentence := next(more, None)) is None or sentence.words > self._words_left():
                    break  # the next round asks for what still fits
                self.sentences.append(self._generator.keep(sentence))
        # With too few sentences the paragraphs get shorter before they get fewer.
        if len(self.sentences) < wanted:
            lengths = np.array([len(part) for part in np.array_split(np.arange(len(self.sentences)), count)])
        stops = [*lengths.cumsum().tolist()[:-1], len(self.sentences)]
        paragraphs = (self.sentences[start:stop] for start, stop in zip([0, *stops], stops, strict=False))
        return Remix("\n\n".join(_run_together(one, closed=True) for one in paragraphs if one), self.sentences)

    def _words_left(self) -> float:
        most = self._spec.words or (np.inf if self._spec.paragraphs else _USUAL_MOST_WORDS)
        return most - sum(sentence.words for sentence in self.sentences)

    def _limits(self, share: int = 1) -> Limits:
        most = int(min(self._words_left() / share, _USUAL_MOST_WORDS))
        return Limits(min_words=min(Limits.min_words, most), max_words=most)

    def _take(self, sentences: Iterator[Sentence], accept: Accept) -> bool:
        sentence = next((one for one in sentences if one.words <= self._words_left() and accept(one)), None)
        if sentence:
            self.sentences.append(self._generator.keep(sentence))
        return sentence is not None

    def _try(self, locate: Locate, accept: Accept, share: int = 1) -> bool:
        return self._take(self._generator.generate(locate, self._limits(share)), accept)

    def _quote_and_go_on(self, quotes: Iterator[Sentence], accept: Accept) -> bool:
        """Add something that is too short to remix as it was said, beside something new."""
        if self._spec.order or not self._take(quotes, accept):
            return False
        if len(self.sentences) > 1 or self._try(locate_anywhere(self._rng), _anything):
            return True
        self.sentences.pop()
        return False

    def _settle(self, locate: Locate, accept: Accept) -> bool:
        """Add anything that nobody has said in full, as a last resort on very little text."""
        most = self._limits().max_words
        runs = most if self._spec.order else Limits.run_words  # a chosen order has nothing to back off to
        lenient = Limits(min_words=min(4, most), max_words=most, run_words=runs, run_share=0.999)
        return self._take(self._generator.generate(locate, lenient), accept)


def _run_together(sentences: list[Sentence], closed: bool = False) -> str:
    """Join sentences with the full stops that chat leaves out: between them and, if `closed`, after the last."""
    texts = []
    for number, sentence in enumerate(sentences, 1):
        last = next((token for token in reversed(sentence.tokens) if token.kind is not Kind.CLOSE), None)
        ended = last is None or last.kind in (*PUNCTUATION, Kind.EMOJI)
        texts.append(sentence.text if ended or (number == len(sentences) and not closed) else sentence.text + ".")
    return " ".join(texts)


def _mentions(topic: Topic, sentence: Sentence) -> bool:
    return topic.is_in(sentence.text)


def _speaks_in(person: Person, sentence: Sentence) -> bool:
    return any(key_of(Person(one.author, one.author_id)) == key_of(person) for one in sentence.messages)
