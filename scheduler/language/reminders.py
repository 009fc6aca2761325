"""Reads "remind me", timers and alarms."""

from __future__ import annotations

import re
from dataclasses import replace
from datetime import datetime

from scheduler.language.errands import Errand, without_priority
from scheduler.language.lexicon import Groups, Lexicon
from scheduler.language.orders import AddItem, Doubt, Order
from scheduler.language.quantities import Fault
from scheduler.language.slots import WATCHING, Stretch, find_stretches, slots_of, whole_stretch
from scheduler.language.words import NOTHING, Words


def read_timer(words: Words, lexicon: Lexicon, now: datetime) -> Order | None:
    if said := lexicon.read("timers", words):
        duration = said["duration"]
        time = Stretch(0, len(duration), duration, ({"delay": duration},))
        title = lexicon.texts["timer"].format(duration=duration.own)
        return Errand(said.get("content", NOTHING), [time], title).as_order(lexicon, now)
    if (said := lexicon.read("wrapped_alarms", words)) and (when := whole_stretch(said["when"], lexicon)):
        title = lexicon.texts["reminder" if "reminder" in said else "alarm"]
        errand = Errand(said.get("content", NOTHING), [when], title, hint=lexicon.meaning("hint", words))
        return errand.as_order(lexicon, now)
    return None


def read_reminder(words: Words, lexicon: Lexicon, now: datetime) -> Order | None:
    words, priority = without_priority(words, lexicon)
    if (found := _first_cue(words, lexicon)) is None:
        return None
    cue = words.groups(found)
    errand = _errand(words[: found.start()].trimmed(), cue, words[found.end() :], lexicon)
    if isinstance(errand, Errand):
        title = lexicon.texts[next((kind for kind in ("alarm", "wake") if kind in cue), "reminder")]
        errand = replace(errand, title=errand.title or title, hint=lexicon.meaning("hint", words))
        order: Order | None = replace(errand, priority=priority).as_order(lexicon, now)
    else:
        order = errand
    # "叫我小王" and "ping me" are reminders only with a time.
    if "soft" in cue and (order == Doubt(Fault.NO_CONTENT) or (isinstance(order, AddItem) and not order.due)):
        return None
    return None if "tell" in cue and isinstance(order, Doubt) else order


def _first_cue(words: Words, lexicon: Lexicon) -> re.Match[str] | None:
    cues = (form.search(words.plain) for form in lexicon.forms("cues", whole_words=True))
    return min(filter(None, cues), key=re.Match.start, default=None)


def _errand(before: Words, cue: Groups, after: Words, lexicon: Lexicon) -> Errand | Doubt | None:
    """From the words on either side of "remind me"."""
    times, rest_before = _leading_time(before, lexicon)
    rest_before = lexicon.without_politeness(rest_before)
    after = after[1:] if after.plain.startswith(" ") else after
    if lexicon.starts("not_a_reminder", after):
        return None
    if rest_before:
        return _after_other_words(before, rest_before, after.trimmed(), lexicon)

    own_times, content = _leading_time(_without_pause(after, lexicon), lexicon, expects_time=True)
    # "今晚八点提醒我明天开会": the second time is the meeting's. The errand sorts that out.
    if own_times and (lexicon.starts("owns_time_after", content) or (times and not lexicon.is_spaced)):
        own_times, content = [], after
    times += own_times
    content = _without_pause(content, lexicon)
    connector = lexicon.starts("connector", content)
    if unread := _unread_time(content, lexicon, has_connector=connector is not None):
        return Doubt(Fault.UNCLEAR, " ".join([*(each.words.own for each in own_times), unread.own]))
    if lexicon.search("another_sentence", content):
        return None
    is_deed = connector is not None and connector.lastgroup is not None
    watches = bool(slots_of(times) & WATCHING)
    if "tell" in cue and not (watches or (is_deed and times)):
        return None  # "tell me what is due tomorrow"
    content = content[connector.end() :] if connector else content
    if (second := _first_cue(content, lexicon)) and second.lastgroup is None:
        return Doubt(Fault.UNEVEN, content.own)
    title = times[0].words.own if watches else ""
    return Errand(content.trimmed(), times, title, is_deed)


def _without_pause(words: Words, lexicon: Lexicon) -> Words:
    """Without the pause or the "please" that they start with."""
    pause = lexicon.starts("pause", words)
    return words[pause.end() :] if pause else words


def _leading_time(
    words: Words, lexicon: Lexicon, *, expects_time: bool = False
) -> tuple[list[Stretch], Words]:
    """The time that the words start with, if they do, and the rest of them."""
    stretches = find_stretches(words, lexicon, expects_time=expects_time)
    if stretches and stretches[0].start == 0:
        return stretches[:1], words[stretches[0].end :]
    return [], words


def _after_other_words(before: Words, unread: Words, after: Words, lexicon: Lexicon) -> Errand | Doubt | None:
    if lexicon.search("no_request", unread) or lexicon.search("no_order", unread):
        return None
    if lexicon.starts("unread_time", unread):
        return Doubt(Fault.UNCLEAR, before.own)  # "after the film, remind me to ..."
    times, rest = _leading_time(after, lexicon, expects_time=True)
    if rest.trimmed() or not (times or find_stretches(before, lexicon)):
        return None
    # "I have a meeting at 3, remind me", "明天三点开会，记得提醒我"
    opening, ending = lexicon.starts("own_errand", before), lexicon.search("before_cue", before)
    return Errand(before[opening.end() if opening else 0 : ending.start() if ending else None], times)


def _unread_time(content: Words, lexicon: Lexicon, *, has_connector: bool) -> Words | None:
    """Words that stand where a time would, but are none that is known."""
    if found := lexicon.starts("unread_in_content", content):
        stretches = find_stretches(content, lexicon)
        return None if stretches and stretches[0].start == 0 else content[: found.end()]
    if lexicon.is_spaced and not has_connector and lexicon.starts("unread_time", content):
        end = lexicon.search("unread_time_end", content)
        return content[: end.start()] if end else content
    return None
