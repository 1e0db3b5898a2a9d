"""A reply in the making: sentences are added until it has its start, its topic and all its voices."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from math import ceil

import numpy as np

from bot.archive.tables.people import key_of
from bot.chain.limits import Limits
from bot.chain.score.lexicon import Role, find_roles
from bot.errors import Refusal
from bot.records import Person
from bot.remix.generate.generator import Accept, SentenceGenerator
from bot.remix.generate.threads import Threads
from bot.remix.refusals import TooLittleText
from bot.remix.result import Remix, Sentence
from bot.remix.select.anchors import Locate, Topic, locate_anywhere, locate_endings, locate_opening, locate_words
from bot.remix.select.topics import is_telling
from bot.remix.select.voice import SHORT_WORDS
from bot.remix.spec import DEFAULT_CHAOS, RemixSpec
from bot.text.kinds import PUNCTUATION, WORDLIKE, Kind
from bot.text.tokens import Token

_LEAN = 0.7  # how often a ramble starts from recent talk, once there is enough of it
_ENOUGH_RECENT_BYTES = 2400
_PARAGRAPH_SENTENCES = (3, 6)
_FILLING_ROUNDS = 3
_USUAL_MOST_WORDS = 50
_EASY_WORDS = 16  # a longer minimum is met with several sentences
_SHORT_QUOTE_WORDS = 7
_LEAST_SHORT_SOUNDNESS = np.log(0.5)
_SHORT_SHARE = 0.9  # of the share of short messages that the person has
_TWO_CATCHPHRASES = 0.4
_PARTNERS_TRIED = 4
_SIGN_OFF_EXAGGERATION, _WALKS_EXAGGERATION = 4, 2  # times the share of their sentences that end in their emoji
_MOST_SIGNED_OFF = 0.5
_THREAD_SENTENCES = 2  # on one word
_THREAD_USES = 4  # a word that is said less often leads back to the same few messages
_ENOUGH_SENTENCES, _FEWEST_MORE = 20, 5


def _anything(sentence: Sentence) -> bool:
    return True


class RemixBuilder:
    """Collects the sentences of one reply, within its limit on words."""

    def __init__(self, generator: SentenceGenerator, spec: RemixSpec, rng: np.random.Generator) -> None:
        self._generator, self._spec, self._rng = generator, spec, rng
        self.sentences: list[Sentence] = []

    def text(self) -> str:
        return run_together(self.sentences)

    def _add(self, locate: Locate, accept: Accept = _anything, share: int = 1) -> None:
        short = self._generator.quote(locate, 0, _SHORT_QUOTE_WORDS)
        if not (
            self._try(locate, accept, share) or self._quote_and_go_on(short, accept) or self._settle(locate, accept)
        ):
            raise self._refuse()

    def open_with_start(self, topic: Topic | None) -> None:
        """Add a sentence that begins with the start words and, if it can, holds the topic too."""
        locate = locate_opening(self._spec.start, self._spec.strict)
        if not len(locate(self._generator.chains.narrow).starts):
            if self._spec.strict:
                raise Refusal("I haven't heard a sentence start that way. Try `strict:no`, or fewer words.")
            raise Refusal("I haven't heard those start words together. Try fewer.")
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
        anywhere = locate_anywhere(self._rng)
        if not (
            (self._draws_short() and self._add_short())
            or self._try(anywhere, _anything)
            or self._add_catchphrases(fresh=False)
            or self._settle(anywhere, _anything)
        ):
            raise self._refuse()

    def fill_paragraphs(self, count: int, topic: Topic | None) -> Remix:
        """Add sentences and set them as paragraphs. They keep to the topic, and then each picks up a word."""
        lengths = self._rng.integers(*_PARAGRAPH_SENTENCES, size=count)
        wanted = max(int(lengths.sum()), len(self.sentences))
        if topic:
            self._fill(topic.locate, wanted)
        self._follow_threads(lengths.tolist())
        for _ in range(_FILLING_ROUNDS):
            self._fill(locate_anywhere(self._rng), wanted)
        self.reach_min_words()
        # With too few sentences the paragraphs get shorter before they get fewer.
        if len(self.sentences) < wanted:
            lengths = np.array([len(part) for part in np.array_split(np.arange(len(self.sentences)), count)])
        stops = [*lengths.cumsum().tolist()[:-1], len(self.sentences)]
        paragraphs = (self.sentences[start:stop] for start, stop in zip([0, *stops], stops, strict=False))
        return Remix("\n\n".join(run_together(one, closed=True) for one in paragraphs if one), self.sentences)

    def reach_min_words(self) -> None:
        """Add sentences until the reply is as long as was asked, each picking up a word if it can."""
        followed: set[int] = set()
        while self._words_lacking() > 0:
            word = self._pick_thread(self.sentences[-1], followed)
            if not (
                (word and self._try(locate_words(word.text), _anything))
                or self._try(locate_anywhere(self._rng), _anything)
            ):
                raise self._refuse()

    def sign_off(self) -> None:
        """End an imitation with one of the person's own emoji, more often than they do, unless it has one."""
        voice = self._generator.chains.voice
        if not voice or any(token.kind is Kind.EMOJI for sentence in self.sentences for token in sentence.tokens):
            return
        codes, share = voice.sign_offs
        # The more they use them, the more the walks have already, and the joke would wear thin.
        if self._rng.random() < min(_SIGN_OFF_EXAGGERATION * share, _MOST_SIGNED_OFF - _WALKS_EXAGGERATION * share):
            self._take(self._generator.quote(locate_endings(codes), 0, _SHORT_QUOTE_WORDS, bare=True), _anything)

    def _fill(self, locate: Locate, wanted: int) -> None:
        """Add sentences from one search until there are `wanted`."""
        more = self._generator.choose(locate, self._limits(), _anything, wanted - len(self.sentences))
        while len(self.sentences) < wanted and (sentence := self._draw(more)) and self._fits(sentence):
            self.sentences.append(self._generator.keep(sentence))

    def _follow_threads(self, lengths: list[int]) -> None:
        """Grow paragraphs to these lengths, side by side. Each picks up a word of its last sentence, if it can."""
        sizes = np.diff(np.minimum(np.cumsum(lengths), len(self.sentences)), prepend=0).tolist()
        followed: set[int] = set()
        anywhere = locate_anywhere(self._rng)
        self._grow(anywhere, Threads({index: 1 for index, size in enumerate(sizes) if not size}, {}), sizes)
        before = None
        while sizes != before:
            before = sizes.copy()
            short = [index for index, length in enumerate(lengths) if sizes[index] < length]
            lasts = {index: self.sentences[sum(sizes[: index + 1]) - 1] for index in short if sizes[index]}
            words = {index: word for index, last in lasts.items() if (word := self._pick_thread(last, followed))}
            threads = Threads({index: min(lengths[index] - sizes[index], _THREAD_SENTENCES) for index in words}, words)
            self._grow(threads.locate, threads, sizes)
            self._grow(anywhere, Threads({index: 1 for index in short if sizes[index] == before[index]}, {}), sizes)

    def _grow(self, locate: Locate, threads: Threads, sizes: list[int]) -> None:
        """Give paragraphs what they lack, as far as one search can, and add it to their `sizes`."""
        wanted = sum(threads.lacking.values())
        more = self._generator.choose(locate, self._limits(), _anything, wanted, quick=True, needs=threads.needs)
        while threads.lacking and (sentence := self._draw(more)):
            if (index := threads.find_paragraph(sentence)) is None:
                continue
            if not self._fits(sentence, place := sum(sizes[: index + 1])):
                return  # the next search asks for what still fits
            self.sentences.insert(place, self._generator.keep(sentence))
            threads.count_in(index)
            sizes[index] += 1

    def _draw(self, sentences: Iterator[Sentence]) -> Sentence | None:
        """Take the next sentence, unless the reply has no room for any."""
        return next(sentences, None) if self._words_left() >= Limits.min_words else None

    def _pick_thread(self, sentence: Sentence, followed: set[int]) -> Token | None:
        """Pick a sentence's rarest noun that has not been followed yet."""
        chain = self._generator.chains.wide.chain
        chain.expect_many_draws()
        tokens = [token for token in sentence.tokens if is_telling(token)]
        roles = find_roles(np.array([token.code for token in tokens], dtype=np.uint32))
        words = {token.code: token for token, role in zip(tokens, roles, strict=True) if role == Role.NOUN}
        uses = {code: len(chain.after([code])) for code in words if code not in followed}
        code = min(uses, key=lambda code: (max(_THREAD_USES - uses[code], 0), uses[code]), default=None)
        if code is None:
            return None
        followed.add(code)
        return words[code]

    def _draws_short(self) -> bool:
        """Draw whether an imitation is to be a few words, as so many of that person's messages are."""
        spec, voice = self._spec, self._generator.chains.voice
        is_plain = (
            not (spec.words or spec.min_words or spec.paragraphs or spec.order or spec.unit)
            and spec.chaos <= DEFAULT_CHAOS
        )
        return bool(voice and is_plain and self._rng.random() < _SHORT_SHARE * voice.short_share)

    def _add_short(self) -> bool:
        limits = Limits(min_words=SHORT_WORDS, max_words=SHORT_WORDS)
        spliced = self._generator.choose(locate_anywhere(self._rng), limits, _is_worth_saying, quick=True)
        return (
            self._add_catchphrases(fresh=True) or self._take(spliced, _anything) or self._add_catchphrases(fresh=False)
        )

    def _add_catchphrases(self, *, fresh: bool) -> bool:
        """Add a catchphrase as it was said, and sometimes a second."""
        if self._spec.order or self._spec.unit or self._spec.paragraphs:
            return False
        phrases = self._generator.quote_catchphrases(fresh=fresh)
        if not self._take(phrases, _anything):
            return False
        if self._rng.random() < _TWO_CATCHPHRASES:
            self._take(islice(phrases, _PARTNERS_TRIED), partial(_goes_with, self.sentences[-1]))
        return True

    def _refuse(self) -> TooLittleText:
        """Estimate how much more text would help, from only what this audience may read."""
        sourced = self._generator.chains.wide
        lengths = np.diff(sourced.chain.boundaries) - 1
        long = sourced.chain.boundaries[1:][lengths >= Limits.min_words * sourced.tokens_per_word]
        messages = len(set(sourced.find_rows(long - 1)))
        return TooLittleText(self._spec, max(_ENOUGH_SENTENCES - messages, messages, _FEWEST_MORE))

    def _words_left(self) -> float:
        most = self._spec.words or (np.inf if self._spec.paragraphs or self._spec.min_words else _USUAL_MOST_WORDS)
        return most - sum(sentence.words for sentence in self.sentences)

    def _words_lacking(self) -> float:
        return (self._spec.min_words or 0) - sum(sentence.words for sentence in self.sentences)

    def _limits(self, share: int = 1) -> Limits:
        most = int(min(self._words_left() / share, _USUAL_MOST_WORDS))
        lacking = ceil(self._words_lacking())
        fewest = max(lacking, Limits.min_words) if lacking <= _EASY_WORDS else Limits.min_words
        return Limits(min_words=min(fewest, most), max_words=most)

    def _fits(self, sentence: Sentence, place: int | None = None) -> bool:
        """Whether a sentence leaves room for any that must follow, and makes no blocked phrase with its neighbours.

        Its `place` is the index that it would have, and by default the end.
        """
        place = len(self.sentences) if place is None else place
        room = Limits.min_words if sentence.words < self._words_lacking() else 0
        passage = [*self.sentences[:place][-1:], sentence, *self.sentences[place:][:1]]
        return sentence.words + room <= self._words_left() and not (
            self.sentences and self._generator.blocks(run_together(passage))
        )

    def _take(self, sentences: Iterator[Sentence], accept: Accept) -> bool:
        sentence = next((one for one in sentences if self._fits(one) and accept(one)), None)
        if sentence:
            self.sentences.append(self._generator.keep(sentence))
        return sentence is not None

    def _try(self, locate: Locate, accept: Accept, share: int = 1) -> bool:
        return self._take(self._generator.choose(locate, self._limits(share), accept), accept)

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
        return self._take(self._generator.choose(locate, lenient, accept), accept)


def run_together(sentences: list[Sentence], closed: bool = False) -> str:
    """Join sentences with the full stops that chat leaves out: between them and, if `closed`, after the last."""
    texts = []
    for number, sentence in enumerate(sentences, 1):
        last = next((token for token in reversed(sentence.tokens) if token.kind is not Kind.CLOSE), None)
        ended = last is None or last.kind in (*PUNCTUATION, Kind.EMOJI)
        stays_open = sentences[number].tokens[0].kind is Kind.EMOJI if number < len(sentences) else not closed
        texts.append(sentence.text if ended or stays_open else sentence.text + ".")
    return " ".join(texts)


def _is_worth_saying(sentence: Sentence) -> bool:
    """Whether a very short remix is better than going on to a longer one."""
    return sentence.fresh and sentence.soundness > _LEAST_SHORT_SOUNDNESS


def _goes_with(first: Sentence, second: Sentence) -> bool:
    """Whether two catchphrases are short together, and have no word in common."""
    shared = {token.code for token in first.tokens if token.kind in WORDLIKE} & {token.code for token in second.tokens}
    return first.words + second.words <= SHORT_WORDS and not shared


def _mentions(topic: Topic, sentence: Sentence) -> bool:
    return topic.is_in(sentence.text)


def _speaks_in(person: Person, sentence: Sentence) -> bool:
    return any(key_of(Person(one.author, one.author_id)) == key_of(person) for one in sentence.messages)
