"""ALFWorld's games: found in the official data, and run by TextWorld in a worker."""

from __future__ import annotations

import json
from dataclasses import dataclass
from itertools import groupby, zip_longest
from pathlib import Path

from app.extras.catalogue import ALFWORLD, ExtraError
from app.extras.worker import SCRIPTS, ScriptWorker
from robot.evaluation.alfworld.episode import View
from robot.phrase import Phrase

SCRIPT = SCRIPTS / "alfworld_game.py"

_DATA = "json_2.1.1"
_UNSUPPORTED = ("movable", "Sliced")  # ALFRED tasks that ALFWorld's own loader leaves out
_PATIENCE = 600.0  # s; a large kitchen loads slowly on a busy machine


@dataclass(frozen=True)
class GameFile:
    path: Path
    name: str  # its folder within the split

    @property
    def task_type(self) -> str:
        return self.name.partition("-")[0]


def find_games(data: Path, split: str) -> list[GameFile]:
    """The task types take turns, so that the first few games are a fair sample. Raises ExtraError."""
    root = data if data.name == _DATA else data / _DATA
    if not (splits := sorted(each.name for each in root.glob("*") if each.is_dir())):
        raise ExtraError(Phrase("alfworld.error.no_data", folder=data))
    files = sorted((root / split).rglob("game.tw-pddl")) if split in splits else []
    found = (GameFile(file.resolve(), file.parent.relative_to(root / split).as_posix()) for file in files)
    if not (games := [game for game in found if _is_playable(game)]):
        raise ExtraError(Phrase("alfworld.error.no_split", folder=data, split=split, splits=tuple(splits)))
    by_type = [list(group) for _, group in groupby(games, lambda game: game.task_type)]
    return [game for turn in zip_longest(*by_type) for game in turn if game]


def _is_playable(game: GameFile) -> bool:
    if any(word in game.name for word in _UNSUPPORTED):
        return False
    try:
        contents = json.loads(game.path.read_bytes())
    except (OSError, ValueError) as error:
        raise ExtraError(Phrase("alfworld.error.bad_game", file=game.path, detail=error)) from None
    return isinstance(contents, dict) and bool(contents.get("solvable"))


class Engine:
    """Plays one game after another. Its calls raise ExtraError, and give no view of a game that is won."""

    def __init__(self) -> None:
        self._worker = ScriptWorker(ALFWORLD, SCRIPT)

    async def start(self, game: GameFile) -> View | None:
        return await self._call("start", file=str(game.path))

    async def step(self, command: str) -> View | None:
        return await self._call("step", command=command)

    async def close(self) -> None:
        await self._worker.close()

    async def _call(self, function: str, **arguments: str) -> View | None:
        told = (await self._worker.call(function, arguments, patience=_PATIENCE)).value
        return None if told["won"] else View(told["observation"], tuple(told["admissible"]))
