"""Takes secrets and the user's own words out of text that is to leave the machine.

What is known is found by its value, and the rest by its shape. In doubt, more is taken out.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

HIDDEN = "***"
SECRET_NAME = re.compile(r"key|token|secret|pass(?:word|wd|phrase)|credential|authorization|cookie", re.I)

_SHORTEST_KNOWN = 4  # characters; anything shorter is in every other word
_LONGEST_LINE = 2000  # characters

_URL = re.compile(r"\b([a-z][a-z0-9+.-]{0,20}://)(\S+@)?([^\s/?#]*)(\S*)", re.I)
_PLAIN_PATH = re.compile(r"(/v?\d{1,2})?/?[.,:;)]*")  # a webhook's path is as good as a password
_SHAPES = (
    (re.compile(rf"((?:{SECRET_NAME.pattern})s?['\"]?\s*[=:]\s*).*", re.I), rf"\1{HIDDEN}"),
    (
        re.compile(rf"((?:\bBearer|\bBasic|--[\w-]{{0,20}}(?:{SECRET_NAME.pattern}))\s+)\S+", re.I),
        rf"\1{HIDDEN}",
    ),
    (re.compile(r"\b(?:sk|hf|gh[pousr]|xox[a-z])[-_][\w-]{8,}"), HIDDEN),
    (re.compile(r"[A-Za-z0-9+/]{60,}=*"), HIDDEN),
    (re.compile(r"(?<![\w-])(?=[\w-]*\d)[\w-]{24,}", re.ASCII), HIDDEN),
    # An error quotes the value that it objects to, and may cut it short.
    (re.compile(r"""(?<![A-Za-z0-9])b?(['"]).*?(?:(?<!\\)\1(?!\w)|$)|“.*?(?:”|$)"""), HIDDEN),
)

_RECORD = re.compile(r"\d{4}-\d\d-\d\d [\d:,]+ [A-Z]+ \[\d+\] [\w.]+: ")
_FRAME = re.compile(r'([ |]*File ")([^"]+\.py|<[\w. ]+>)(", line \d+, in [\w<>.]+)')
_TRACEBACK = re.compile(
    r"[ |+]*(Exception Group )?Traceback \(most recent call last\):"
    r"|[ |]*(During handling of the above exception, another exception occurred:"
    r"|The above exception was the direct cause of the following exception:)"
)
_EXCEPTION = re.compile(r"\b[\w.]*(?:Error|Exception|ExceptionGroup)(?=: )")
_RAISED = re.compile(r"[ |]*[A-Za-z_][\w.]*(?=: |$)")


class Redactor:
    def __init__(self, private: Iterable[str]) -> None:
        """`private` holds what must not be seen, whatever it looks like."""
        lines = {line.strip() for text in private for line in text.splitlines()}
        self._private = sorted(
            (each for each in lines if len(each) >= _SHORTEST_KNOWN), key=len, reverse=True
        )

    def text(self, text: str) -> str:
        return _by_shape(self._by_value(text))

    def value(self, value: object) -> object:
        """A JSON value, with each of its strings redacted."""
        match value:
            case str():
                return self.text(value)
            case list():
                return [self.value(each) for each in value]
            case dict():
                return {name: self.value(each) for name, each in value.items()}
        return value

    def log(self, text: str) -> str:
        """Of a traceback, the places and the exception's type stay. Its message could quote anything."""
        return "".join(f"{line}\n" for line in self._log_lines(text))

    def _log_lines(self, text: str) -> Iterator[str]:
        private = Redactor(each for each in self._private if each in text)
        frame_indent = 0  # of the last frame, while its exception is still to come
        for line in text.splitlines():
            if record := _RECORD.match(line):
                frame_indent = 0
                yield record[0] + private._message(line[record.end() :])
            elif frame := _FRAME.fullmatch(line):
                frame_indent = _indent(line)
                yield _without_home(frame[0])
            elif _TRACEBACK.fullmatch(line):
                yield line
            elif _indent(line) < frame_indent and (raised := _RAISED.match(line)):
                frame_indent = 0
                yield raised[0]

    def _message(self, message: str) -> str:
        """A child process's traceback is logged line by line."""
        if frame := _FRAME.search(message):
            return _without_home(frame[0])
        if exception := _EXCEPTION.search(message):
            message = message[: exception.end()]
        return self.text(message)

    def _by_value(self, text: str) -> str:
        for each in self._private:
            text = text.replace(each, HIDDEN)
        return text


def _by_shape(text: str) -> str:
    text = _URL.sub(_bare_url, _without_home(" ".join(text.splitlines()))[:_LONGEST_LINE])
    for shape, replacement in _SHAPES:
        text = shape.sub(replacement, text)
    return text


def _bare_url(url: re.Match[str]) -> str:
    scheme, user, server, rest = url.groups()
    path = rest if _PLAIN_PATH.fullmatch(rest) else f"/{HIDDEN}"
    return f"{scheme}{f'{HIDDEN}@' if user else ''}{server}{path}"


def _without_home(text: str) -> str:
    home = Path.home()
    return text.replace(str(home), "~") if home.name else text


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" |"))
