"""Reads a sentence with a language model. Its reply is untrusted data, and becomes a Request only here."""

from robot.language.modelled.model import ChatModel, Exchange, Format, Message, ModelError
from robot.language.modelled.reading import Conversation, ModelReading, read_with_model

__all__ = [
    "ChatModel",
    "Conversation",
    "Exchange",
    "Format",
    "Message",
    "ModelError",
    "ModelReading",
    "read_with_model",
]
