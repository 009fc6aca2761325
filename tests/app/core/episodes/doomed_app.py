"""A live app in the middle of a slow task. For each tick it prints the targets, until it is killed."""

import asyncio

from app.core.assembly import live_companion
from app.storage.settings import Settings
from tests.desks import box, cube


async def main():
    settings = Settings.model_validate({"arm": {"speed": 0.3}})
    companion = live_companion((box(), cube("red", 0.22, -0.06)), settings, None)
    body = companion._body
    record = body.on_samples

    def tell(samples):
        record(samples)
        for sample in samples:
            print(*sample.targets, flush=True)

    body.on_samples = tell
    await companion.say("put the red cube in the box")


if __name__ == "__main__":
    asyncio.run(main())
