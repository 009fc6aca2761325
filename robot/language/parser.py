"""Reads a message with the offline grammar: all of it, or none."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import product

from robot.language.building import BUILDERS, MERGERS
from robot.language.building.found import Found, Mismatch
from robot.language.building.sequences import request_from
from robot.language.chart import Chart, Match, TooTangled
from robot.language.entries import UNKNOWN_COST, Dictionary
from robot.language.grammar import Grammar, read_grammar
from robot.language.request import Ask, Check, Name, Pick, Remark, Request, Things, Unread
from robot.language.sequencing import states_an_order
from robot.language.teaching import is_free_name, read_naming
from robot.language.tokens import LEXICONS, Token, has_han, tidy, tokenize
from robot.language.typos import repairs_of, run_together, without_common_slips
from robot.phrase import Language, Phrase

LONGEST_MESSAGE = 8000  # characters
LONGEST_QUOTE = 60
MOST_TYPOS = 6
MOST_RESPELLINGS = 12
_BREAKS = frozenset(",.;!?")


def language_of(text: str, default: Language) -> Language:
    """Chinese if the text has Han characters, English if it has other letters, else the default."""
    if has_han(text):
        return Language.CHINESE
    return Language.ENGLISH if any(map(str.isalpha, text)) else default


def parse(text: str, names: Iterable[str] = ()) -> Request | Unread:
    """What the text asks for. `names` are those of the things on the desk, in any language."""
    if len(text) > LONGEST_MESSAGE:
        return Unread(Phrase("language.unread.too_long", limit=f"{LONGEST_MESSAGE:,}"))
    names = tuple(names)
    message = _Message(text, names)
    if not message.tokens:
        return Unread(Phrase("language.unread.empty"))
    if naming := read_naming(message.text, lambda words: _Message(words, names).as_known_things()):
        is_usable = naming.things is None or _is_usable(naming, names)
        return Request((naming,)) if is_usable else Unread(Phrase("memory.name.taken", name=naming.name))
    try:
        readings = message.read_as("message")
        if doubts := [doubt for found in readings for doubt in found.all("doubt", str)]:
            return Unread(Phrase(f"language.unread.{doubts[0]}"))
        requests = list(dict.fromkeys(map(message.request_from, readings)))
    except TooTangled:
        return Unread(Phrase("language.unread.tangled"))
    except Mismatch:
        return Unread(Phrase("language.unread.unsure"))
    only_talks = all(isinstance(clause, Ask | Check | Remark) for each in requests for clause in each.clauses)
    if len(requests) > 1 and not only_talks:
        return Unread(Phrase("language.unread.two_ways"))
    return requests[0] if requests else Unread(message.what_was_missed())


def _is_usable(naming: Name, names: tuple[str, ...]) -> bool:
    """Said back, the name has to be read as that name and nothing else."""
    said_back = parse(f"pick up {naming.name}", (*names, naming.name))
    return is_free_name(naming.name) and said_back == Request((Pick(Things((naming.name,))),))


def parse_choice(text: str, names: Iterable[str] = ()) -> Things | int | None:
    """An answer to "which one?": the things named, or a position in the list offered (-1 is the last)."""
    if len(text) > LONGEST_MESSAGE:
        return None
    try:
        readings = _Message(text, tuple(names)).read_as("choice")
    except TooTangled:
        return None
    for found in readings:
        index = found.one("index", float)
        return found.need("things", Things) if index is None else int(index)
    return None


@cache
def grammar() -> Grammar:
    text = "\n".join(file.read_text(encoding="utf-8") for file in sorted(LEXICONS.rglob("*.grammar")))
    return read_grammar(text, BUILDERS, MERGERS)


@lru_cache(maxsize=4)
def _dictionary(names: tuple[str, ...]) -> Dictionary:
    return Dictionary(grammar().words, names)


class _Message:
    def __init__(self, text: str, names: tuple[str, ...]) -> None:
        self.text = tidy(text)
        self.tokens = tokenize(self.text)
        self._dictionary = _dictionary(names)
        self._reached = 0  # the character at which the best attempt gave up
        self._repaired: set[Token] = set()

    def read_as(self, rule: str) -> list[Found]:
        """The best readings of the whole text. Several are rivals, from the grammar or from repairs."""
        best = [match for tokens in self._spellings() for match in self._best_matches(rule, tokens)]
        is_read = any(cost < UNKNOWN_COST for _, cost, _ in best)
        if not is_read and (mended := without_common_slips(self.tokens)) not in ([], self.tokens):
            self.tokens = mended
            best += [match for tokens in self._spellings() for match in self._best_matches(rule, tokens)]
        best = [match for match in best if not self._is_doubtful_order(match)]
        lowest = min((cost for _, cost, _ in best), default=0)
        return [Found(features, self.text) for _, cost, features in best if cost < lowest + UNKNOWN_COST // 2]

    def as_known_things(self) -> Things | None:
        """The text as a reference, if it is one as it is spelled and has no unknown noun."""
        try:
            matches = self._best_matches("things", self.tokens)
        except TooTangled:
            return None
        known = (features for _, cost, features in matches if cost < UNKNOWN_COST // 2)
        return next((Found(features, self.text).one("things", Things) for features in known), None)

    def request_from(self, found: Found) -> Request:
        request = request_from(found)
        is_one_sentence = len(found.all("clauses", object)) == 1
        if len(request.clauses) < 2 or not is_one_sentence:
            return request
        spellings = ([token.word for token in tokens] for tokens in self._spellings())
        return Request(request.clauses, in_any_order=not any(map(states_an_order, spellings)))

    def _is_doubtful_order(self, match: Match) -> bool:
        """Without a verb, "this in that" is an order only if it is no question and its nouns are known."""
        _, cost, features = match
        return ("verbless", "") in features and (cost >= UNKNOWN_COST // 2 or self.text.endswith("?"))

    def _spellings(self) -> list[list[Token]]:
        """The text with its typos repaired in each possible way."""
        unknown = [
            token for token in self.tokens if token.word.isascii() and self._dictionary.is_unknown(token.word)
        ]
        if len(unknown) > MOST_TYPOS:
            return [self.tokens]
        repairs = {each: found for each in unknown if (found := self._repairs_of(each))}
        if math.prod(map(len, repairs.values())) > MOST_RESPELLINGS:
            return [self.tokens]
        self._repaired = set(repairs)
        choices = (dict(zip(repairs, words, strict=True)) for words in product(*repairs.values()))
        return [
            [token._replace(word=word) for token in self.tokens for word in choice.get(token, (token.word,))]
            for choice in choices
        ]

    def _repairs_of(self, token: Token) -> list[tuple[str, ...]]:
        known = self._dictionary.words
        return run_together(self.text[token.start : token.end], known) or repairs_of(token.word, known)

    def _best_matches(self, rule: str, tokens: Sequence[Token]) -> list[Match]:
        def quote(start: int, end: int) -> str:
            return self.text[tokens[start].start : tokens[end - 1].end] if end > start else ""

        words = [token.word for token in tokens]
        chart = Chart(words, self._dictionary.look_up(words), quote)
        matches = grammar().rules[rule].attempt(chart, 0)
        reached = tokens[chart.reached].start if chart.reached < len(tokens) else len(self.text)
        self._reached = max(self._reached, reached)
        if rule == "message":
            matches = matches + grammar().rules["gist"].attempt(chart, 0)
        whole = [match for match in matches if match[0] == len(words)]
        lowest = min((cost for _, cost, _ in whole), default=0)
        return [match for match in whole if match[1] == lowest]

    def what_was_missed(self) -> Phrase:
        """Quotes from the first word that is unknown or does not fit, to the next punctuation mark."""
        missed = (
            index
            for index, token in enumerate(self.tokens)
            if (token.start >= self._reached and token.word not in _BREAKS)
            or (self._dictionary.is_unknown(token.word) and token not in self._repaired)
        )
        first = next(missed, None)
        if first is None:
            return Phrase("language.unread.unfinished", part=_shortened(self.text))
        end = next((token.start for token in self.tokens[first + 1 :] if token.word in _BREAKS), None)
        return Phrase("language.unread.missed", part=_shortened(self.text[self.tokens[first].start : end]))


def _shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_QUOTE else text[:LONGEST_QUOTE] + "…"
