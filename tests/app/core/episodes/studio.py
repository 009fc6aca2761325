"""A Companion that records, and what it has recorded."""

from contextlib import asynccontextmanager

from app.core.events import Notice
from app.storage.episodes import EpisodeStore
from app.storage.paths import episodes_folder
from app.storage.sections.episodes import EpisodeSettings
from robot.episodes.folder import episode_ids, read_episode


@asynccontextmanager
async def recording(desk, **settings):
    """Gives a list that holds the episodes afterwards, the oldest first."""
    root, episodes = episodes_folder(), []
    desk.companion.episodes.record_into(EpisodeStore(root), EpisodeSettings(**settings))
    try:
        yield episodes
    finally:
        await desk.companion.close(park_arm=False)
    episodes += [read_episode(root / name) for name in episode_ids(root)]


def notices(desk):
    return [notice.text for notice in desk.all(Notice)]


def marks(episode):
    return [(event.kind, event.code) for event in episode.summary.events]
