"""Reads rules, such as "when the screen says BUILD FAILED, wave", and questions about the screen."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from scheduler.language.lexicon import Groups, Lexicon
from scheduler.language.orders import AskScreen, Doubt, Later, RepeatReminder
from scheduler.language.words import NOTHING, Words
from scheduler.triggers import Change, DeskEvent, DutyError, Eye, Observed, OnSight

# Whether the words of an event name something that a desk can show. That is for the arm's grammar to say.
DeskSense = Callable[[DeskEvent], bool]


def read_screen_question(words: Words, lexicon: Lexicon) -> AskScreen | Doubt | None:
    if lexicon.is_all("switches", words):  # no sentence turns watching on, wherever it may have come from
        return Doubt("watch.use_the_switch")
    is_asked = lexicon.is_all("screen_questions", words) and not lexicon.search("about_watching", words)
    return AskScreen() if is_asked and not lexicon.search("takes_back", words) else None


def read_rule(words: Words, lexicon: Lexicon, makes_sense: DeskSense) -> RepeatReminder | Later | None:
    if lexicon.search("takes_back", words) or lexicon.is_all("reports", words):
        return None
    if said := lexicon.read("preambles", words):
        words = said["before"] + said["eye"] + said["after"]
    for seen, action in _halves(words, lexicon):
        if trigger := read_what_is_seen(seen, lexicon, makes_sense):
            return _rule(trigger, seen, action, lexicon)
    return None


def read_what_is_seen(words: Words, lexicon: Lexicon, makes_sense: DeskSense) -> Observed | None:
    """From words that say nothing else."""
    try:
        if said := lexicon.read("sightings", words):
            return _sighting(said, lexicon)
        event = _desk_event(words, lexicon)
    except DutyError:
        return None
    return event if event and makes_sense(event) else None


def _desk_event(words: Words, lexicon: Lexicon) -> DeskEvent | None:
    if said := lexicon.read("placings", words):
        statement = lexicon.texts["lies"].format(things=said["things"].own, place=said["place"].own)
        return DeskEvent(Change.HOLDS, statement)
    if (said := lexicon.read("desk_events", words)) is None:
        return None
    ((change, things),) = said.items()
    return DeskEvent(Change(change), "" if lexicon.is_all("anything", things) else things.own)


def _halves(words: Words, lexicon: Lexicon) -> Iterator[tuple[Words, Words]]:
    """Ways to part what is to be seen from what is to be done, the likeliest first."""
    for start, end in _outside_quotations("action_starts", words, lexicon):
        yield words[:start].trimmed(), lexicon.without_politeness(words[end:])
    for start, _ in _outside_quotations("rule_opening", words, lexicon):
        if start:
            yield words[start:], lexicon.without_politeness(words[:start])
    if lexicon.starts("bare_rule", words):
        yield words, NOTHING


def _rule(trigger: Observed, seen: Words, action: Words, lexicon: Lexicon) -> RepeatReminder | Later | None:
    title = (lexicon.read("titles", seen) or {}).get("title", seen)
    if (said := lexicon.read("notices", action) if action else {}) is not None:
        return RepeatReminder(said.get("content", title).unquoted().own, trigger)
    if lexicon.search("no_order", action):
        return None
    if lexicon.is_all("listings", action):
        return RepeatReminder(title.own, trigger, is_for_the_list=True)
    if (said := lexicon.read("additions", action)) and "rest" not in said:
        return RepeatReminder(said["content"].unquoted().own, trigger, is_for_the_list=True)
    is_statement = isinstance(trigger, DeskEvent) and trigger.change is Change.HOLDS
    may_mean_now = is_statement and lexicon.starts("only_once", seen) and not lexicon.is_all("placings", seen)
    return None if may_mean_now else Later(action.own, trigger)


def _sighting(said: Groups, lexicon: Lexicon) -> OnSight | None:
    eye, is_gone = Eye(lexicon.meaning("eye", said["eye"])), "gone" in said
    if any(_outside_quotations("no_keywords", said["text"], lexicon)):
        return None
    text, *vetoed = _parts("veto", said["text"], lexicon)
    vetoes = tuple(each.unquoted().own for part in vetoed for each in _parts("any_of", part, lexicon))
    described = None if "literal" in said else lexicon.read("descriptions", text)
    if described and "text" in described:
        description = described["text"].unquoted().own
        return OnSight(vetoes=vetoes, description=description, on_disappear=is_gone, eye=eye)
    text = described["keyword"] if described else text
    any_of, all_of = _parts("any_of", text, lexicon), _parts("all_of", text, lexicon)
    if len(any_of) > 1 and len(all_of) > 1:
        return None  # "A or B and C"
    keywords = tuple(each.unquoted().own for each in max(any_of, all_of, key=len))
    return OnSight(keywords, len(all_of) > 1, vetoes, on_disappear=is_gone, eye=eye)


def _parts(joint: str, words: Words, lexicon: Lexicon) -> list[Words]:
    parts, begin = [], 0
    for start, end in _outside_quotations(joint, words, lexicon):
        parts.append(words[begin:start].trimmed())
        begin = end
    return [*parts, words[begin:].trimmed()]


def _outside_quotations(name: str, words: Words, lexicon: Lexicon) -> Iterator[tuple[int, int]]:
    quotations = words.quotations()
    for form in lexicon.forms(name):
        for found in form.finditer(words.plain):
            if not any(found.start() in quotation for quotation in quotations):
                yield found.span()
