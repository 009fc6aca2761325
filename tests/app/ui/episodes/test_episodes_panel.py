"""The Episodes panel in the real window."""

import shutil

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from app.storage.paths import episodes_folder
from robot.episodes.folder import episode_ids, is_starred
from tests.app.storage.test_episodes import CRASHED, REAL, RELEASED, SEEN
from tests.app.ui.helpers import choose, click, enter, notices, open_session, outcome, send, until

pytestmark = pytest.mark.usefixtures("english_system")


async def test_episodes_are_filtered_starred_exported_and_deleted():
    async with open_session() as session:
        window, library = session.window, session.episodes.library
        panel = window.side.episodes
        window.fold_desk(True)
        assert library.listing is None  # nothing is read while it is hidden
        window.open_side("episodes")
        await until(panel.empty.isVisible)
        shutil.copytree(RELEASED, episodes_folder())  # as if by another process
        await until(lambda: library.episode is not None)
        assert (panel.list.count(), library.chosen.id, panel.usage.text()) == (
            3,
            CRASHED,
            "3 kept · 0.1 MB of 2 GB",
        )

        choose(panel.outcome, "done")
        await until(lambda: library.episode.summary.id == REAL and panel.list.count() == 2)
        click(panel.star_button)
        await until(lambda: "★" in panel.list.rows[0].aside)
        assert is_starred(episodes_folder() / REAL)
        click(panel.export_button)
        await until(session.episodes.export_dialog.isVisible)
        assert "2" in session.episodes.export_dialog.intro.text()
        session.episodes.export_dialog.hide()

        click(panel.delete_button)
        assert "cannot be undone" in notices(window)[0]
        next(each for each in window.notices.findChildren(QPushButton) if each.text() == "Delete").click()
        await until(lambda: panel.list.count() == 1)
        assert (episode_ids(episodes_folder()), library.chosen.id) == ([SEEN, CRASHED], SEEN)
        enter(panel.search, "banana", submit=False)
        await until(panel.no_match.isVisible)

        session.episodes.page.record.toggle()
        assert not session.preferences.settings.episodes.record and "recording is off" in panel.usage.text()


@pytest.mark.journey
async def test_a_replay_never_moves_the_arm_and_gives_way_when_the_arm_moves():
    shutil.copytree(RELEASED, episodes_folder())
    async with open_session() as session:
        window, player, desk = session.window, session.episodes.player, session.companion.desk
        panel = window.side.episodes
        window.open_side("episodes")
        await until(lambda: panel.replay_button.isVisible() and panel.replay_button.isEnabled())
        click(panel.replay_button)
        assert player.isVisible() and not window.viewport.isVisible()
        await until(lambda: not player.is_playing and player.view.frames_drawn)
        assert player.scrubber.value() == 5
        click(player.scrubber, QPoint(8, player.scrubber.height() // 2))
        QTest.keyClick(player.scrubber, Qt.Key.Key_Right)
        click(player.view, player.view.screen_point_of("red_cube"))
        assert (player.scrubber.value(), session.companion.desk, session.companion.selected) == (
            1,
            desk,
            None,
        )

        send(window, "close the gripper")
        await until(window.viewport.isVisible)
        assert session.companion.desk.targets == desk.targets and not player.isVisible()
        await outcome(session)
        await until(lambda: panel.list.rows[0].title == "close the gripper")
