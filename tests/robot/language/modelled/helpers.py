import asyncio
import json

from robot.language.modelled import Exchange, Format, read_with_model
from robot.phrase import Language


class Parrot:
    """A model that gives its replies in turn, and then keeps giving the last."""

    name = "parrot"

    def __init__(self, *replies, is_strict=False):
        self.replies = [reply if isinstance(reply, str) else json.dumps(reply) for reply in replies]
        self.is_strict = is_strict
        self.schemas = []

    async def complete(self, messages, schema):
        reply = self.replies[min(len(self.schemas), len(self.replies) - 1)]
        self.schemas.append(schema)
        return Exchange(tuple(messages), reply, reply, Format.TEXT, None, None, 0.0)


def read(reply, desk, text="do it", language=Language.ENGLISH, recent=()):
    model = reply if isinstance(reply, Parrot) else Parrot(reply)
    return asyncio.run(read_with_model(model, text, desk, language, recent))
