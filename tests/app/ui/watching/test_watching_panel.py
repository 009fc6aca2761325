import asyncio
from dataclasses import replace

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QScrollArea, QWidget

from app.storage.sent import Purpose, Sent
from app.ui.watching.own_windows import own_areas
from scheduler.duty import State
from scheduler.triggers import Eye
from tests.app.ui.helpers import click, enter, until
from vision.frames import Region
from vision.screen.capture import BLANK


async def test_the_state_is_told_truly_from_off_to_watching_and_to_blind(open_scene, monkeypatch):
    async with open_scene() as scene:
        overview, screen = scene.overview, scene.overview.eyes[Eye.SCREEN]

        async def says(words, box=screen):
            await until(lambda: words in box.state.text())

        await says("never stored")
        await scene.home.say("tell me when the screen says done")
        offer = scene.cards[0].eye_offer
        await until(offer.isVisible)
        click(offer.button)
        await says("shrink Deskhand")
        await until(offer.isHidden)
        assert screen.switch.isChecked() and scene.monitor.looks == 0
        overview.in_classic.click()
        await says("Watching now")
        assert scene.home.duties.watching.sees_screen

        scene.preferences.change("quiet", pause_watching=True)
        await says("paused")
        assert not scene.home.duties.watching.sees_screen
        click(overview.list.viewport(), QPoint(20, 15))
        click(overview.resume_button)
        await says("No rule is on")
        assert scene.home.own[0].duty.state is State.DISABLED

        scene.preferences.change("screen", monitor="DP-9")
        await says("(DP-9) is not connected")
        monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
        await says("Wayland")
        await scene.watch.lookouts.pop(Eye.CAMERA).close()
        overview.eyes[Eye.CAMERA].switch.click()
        await says("no camera", overview.eyes[Eye.CAMERA])


async def test_a_preset_is_added_once_switched_deleted_and_brought_back(open_scene):
    async with open_scene() as scene:
        home, overview, rules = scene.home, scene.overview, scene.overview.list
        await home.say("remind me every hour to stretch")

        def first_preset():
            click(overview.presets_button)
            overview.presets.hide()
            return overview.presets.actions()[0]

        first_preset().trigger()
        await until(lambda: rules.duties.ids == ["preset_build_failed"])
        assert not first_preset().isEnabled()
        rules.setCurrentIndex(rules.duties.index(0))
        QTest.keyClick(rules, Qt.Key.Key_Space)
        before = home.duties.standing("preset_build_failed").duty
        assert before.state is State.DISABLED
        QTest.keyClick(rules, Qt.Key.Key_Delete)
        assert overview.empty.isVisible() and len(home.own) == 1
        click(overview.undo.button)
        rules.setCurrentIndex(rules.duties.index(0))
        QTest.keyClick(rules, Qt.Key.Key_Return)
        click(scene.editor.save_button)
        assert home.duties.standing(before.id).duty == before and not overview.undo.isVisible()


async def test_what_is_excluded_is_blank_in_the_preview_of_the_real_screen(open_scene):
    async with open_scene(has_real_screen=True) as scene:
        page, grey = scene.panel.scope, QColor(BLANK, BLANK, BLANK)
        canvas, numbers = page.preview.canvas, page.preview.area_fields.numbers
        scene.frame.move(0, 0)

        def choose_area(button, *area):
            for number, value in zip(numbers.values(), area, strict=True):
                enter(number, str(value), submit=False)
            click(button)

        def is_blank(x, y):
            return canvas.picture is not None and canvas.picture.image.pixelColor(x, y) == grey

        click(scene.overview.page_buttons["scope"])
        await until(lambda: is_blank(300, 300))
        assert any(area.holds(300, 300) for area in own_areas()) and scene.watch.screen.own_areas is own_areas
        whole = canvas.picture.region
        corner = (whole.right - 20, whole.bottom - 20)
        assert not is_blank(*corner) and not page.exclude_button.isEnabled()
        choose_area(page.exclude_button, *corner, 10, 10)
        await until(lambda: is_blank(*corner))
        choose_area(page.watch_button, 800, 100, 300, 200)
        snapshot = await scene.watch.screen.look()
        assert Region.of(snapshot.frame).moved(*snapshot.corner) == Region(800, 100, 300, 200)

        for name in (" KeePass ", "keepass", " "):
            enter(page.window_name, name)
        assert scene.preferences.settings.screen.excluded_windows == ["KeePass"]
        for lines in (page.windows, page.areas, page.region):
            lines.buttons[0].click()
        assert scene.preferences.settings.screen == type(scene.preferences.settings.screen)()


async def test_the_log_shows_what_was_sent_as_text_and_the_metrics_are_handed_over(
    open_scene, tmp_path, monkeypatch
):
    monkeypatch.setattr("app.ui.watching.records.SENT_PAGE", 2)
    async with open_scene() as scene:
        log, metrics = scene.panel.sent, scene.panel.metrics
        sent = Sent(scene.home.clock.now(), Purpose.SCREEN_RULE, "llava at home", "<b>first</b>", (640, 80))
        scene.watch.sent.add(sent)
        click(scene.overview.page_buttons["sent"])
        await until(lambda: log.text.toPlainText() == "<b>first</b>")
        assert "640 × 80, to llava at home" in log.list.rows[0].text
        for text in ("second", "third"):
            scene.watch.sent.add(replace(sent, text=text))
        await until(log.older_button.isVisible)
        click(log.older_button)
        await until(lambda: [each.text for each in log.entries] == ["third", "second", "<b>first</b>"])
        click(log.clear_button)
        assert scene.watch.sent.recent()
        scene.notices.banners[0].actions_row.itemAt(0).widget().click()
        await until(log.empty.isVisible)
        assert not scene.watch.sent.recent() and not log.text.toPlainText()

        click(log.back_button)
        click(scene.overview.page_buttons["metrics"])
        counted = scene.watch.lookouts[Eye.SCREEN].metrics
        counted.checks = 4
        counted.count_analysis(0.25)
        await until(lambda: metrics.figures[Eye.SCREEN]["skipped"].text() == "75%")
        click(metrics.copy_button)
        await until(lambda: 'checks_total{source="screen"} 4.0' in QApplication.clipboard().text())
        metrics.saver.fileSelected.emit(str(tmp_path / "a.prom"))
        await until(lambda: "Saved" in metrics.news.words)
        assert (tmp_path / "a.prom").read_text() == QApplication.clipboard().text()
        metrics.saver.fileSelected.emit(str(tmp_path / "a.prom" / "b.prom"))
        await until(lambda: "cannot be written" in metrics.news.words)


async def test_every_page_fits_the_narrowest_panel_and_names_its_controls(open_scene, appearance):
    async with open_scene(screen={"watch": True}, quiet={"pause_watching": True}) as scene:
        side, panel = scene.side, scene.panel
        for language in ("zh", "en"):
            appearance.choose(language, "light")
            for tab in reversed(side.tabs.values()):
                tab.setChecked(True)
                names = [each.text() for each in (*side.tabs.values(), side.title) if each.isVisible()]
                assert list(filter(None, names)) == [tab.accessibleName()]
                assert side.layout().minimumSize().width() <= side.width()
            side.tabs["watching"].setChecked(True)
            for page in map(panel.widget, range(panel.count())):
                panel.setCurrentWidget(page)
                await asyncio.sleep(0.01)
                for area in page.findChildren(QScrollArea):
                    assert area.widget().minimumSizeHint().width() <= area.viewport().width(), page
                for control in page.findChildren(QWidget):
                    if control.isVisible() and control.focusPolicy() & Qt.FocusPolicy.TabFocus:
                        words = control.text() if isinstance(control, QAbstractButton) else ""
                        assert words or control.accessibleName() or control.focusProxy(), control
