from PySide6.QtCore import Qt

from scheduler.duty import Outcome
from tests.app.ui.helpers import choose, click, until

CAUTIOUS = {"duties": {"ask_in_simulation": True}}


def read_back(card):
    return card.title.words, card.trigger.words, card.next_run.words


async def test_a_sentence_is_read_back_in_either_language_and_as_plain_text(open_scene, appearance):
    async with open_scene() as scene:
        await scene.home.say("every weekday at 6 pm tidy the desk")
        await scene.home.say("remind me every hour to <b>stretch</b>")
        arm, reminder = scene.cards
        await until(reminder.isVisible)
        assert read_back(arm) == ("Tidy the desk", "Every weekday at 18:00", "Next run today at 18:00")
        assert (reminder.title.text(), reminder.title.textFormat()) == ("<b>stretch</b>", Qt.PlainText)
        assert (arm.approval.isVisible(), reminder.approval.isVisible()) == (True, False)
        appearance.choose("zh", "light")
        await until(lambda: "工作日" in arm.trigger.words)

        click(arm.details_button)
        assert (scene.opened_tabs, scene.details.title.words) == (["duties"], "Tidy the desk")


async def test_an_approval_names_its_things_lets_the_arm_work_and_can_be_revoked(open_scene):
    async with open_scene(**CAUTIOUS) as scene:
        home = scene.home
        await home.say("every minute put the red cube in the box")
        approval = scene.cards[0].approval
        await until(approval.isVisible)
        assert approval.scope.words == "It would cover the red cube."
        choose(approval.expiry, "1")
        click(approval.grant_button)
        await until(approval.revoke_button.isVisible)
        assert approval.granted.words == "Covers the red cube, until tomorrow at 12:00"
        await home.wait(seconds=61)
        assert (home.inside(), home.asked) == ({"red_cube"}, [])

        click(approval.revoke_button)
        await home.companion.move_thing("red_cube", 0.22, -0.06)
        await home.wait(seconds=90)
        assert (home.inside(), home.outcomes()) == (set(), [Outcome.DONE, Outcome.DECLINED])
        await until(approval.grant_button.isVisible)


async def test_no_more_is_approved_than_the_card_showed(open_scene):
    async with open_scene() as scene:
        home = scene.home
        await home.companion.move_thing("red_cube", *home.arm.desk["orange_bowl"].xy)
        await home.say("every hour empty the bowl")
        card = scene.cards[0]
        await until(lambda: card.approval.scope.words == "It would cover the red cube.")
        await home.companion.move_thing("red_cube", 0.22, -0.06)
        click(card.approval.grant_button)
        assert home.own[0].duty.action.approval is None and "has changed" in card.problem.line.words
        await until(lambda: "blue cube" in card.approval.scope.words)


async def test_a_card_tells_how_its_one_run_went_and_undoes_a_deletion(open_scene):
    async with open_scene() as scene:
        home = scene.home
        await home.say("in ten seconds put the blue cube in the box")
        card = scene.cards[0]
        await until(card.isVisible)
        click(card.delete_button)
        assert (home.own, card.badge.text(), card.approval.isVisible()) == ([], "Deleted", False)
        click(card.undo_button)
        await home.say("don't touch the blue cube")
        await home.wait(seconds=11)
        await until(lambda: card.badge.text() == "Finished")
        assert card.next_run.words == "Last run: failed"
