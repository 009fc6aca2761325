"""The Memory tab, in the real window with the real Companion."""

import pytest

from robot.world.things import Kind
from tests.app.ui.helpers import click, open_session, until
from tests.desks import cube, thing

pytestmark = pytest.mark.usefixtures("english_system")


async def test_it_shows_the_tree_forgets_and_rests_while_hidden():
    async with open_session() as session:
        window, companion = session.window, session.companion
        panel, side = window.side.memory, window.side
        await companion.set_desk(
            (thing("blue_cover", Kind.COVER, (0.06, 0.06, 0.036), 0.3, 0.1), cube("red", 0.25, -0.1))
        )
        await companion.say("call the red cube Bob")
        await companion.move_thing("blue_cover", 0.25, -0.1)
        assert not panel.tree.rows
        window.open_side("memory")
        window.resize(window.minimumSize())
        await until(lambda: [row.depth for row in panel.tree.rows] == [0, 1])
        assert "Seen" in panel.tree.rows[1].text and "Bob" in panel.tree.rows[1].text
        assert all(tab.width() >= tab.sizeHint().width() for tab in side.tabs.values())
        panel.tree.setCurrentRow(1)
        click(panel.forget_names_button)
        assert not companion.known_desk["red_cube"].names
        click(panel.forget_button)
        assert "red_cube" not in companion.known_desk and len(panel.tree.rows) == 1
        await companion.set_desk(())
        await until(panel.empty.isVisible)
