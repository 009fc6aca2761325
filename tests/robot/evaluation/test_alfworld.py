import pytest

from robot.evaluation.alfworld.episode import Ending
from robot.evaluation.alfworld.goal import Goal, Treatment, read_goal
from robot.evaluation.alfworld.priors import household
from robot.search.policy import Ingredients
from tests.households import Household, has, lit


def commands(house, **options):
    ending, episode = house.play(**options)
    assert ending is Ending.WON
    return [step.command for step in episode.steps]


def test_every_template_of_every_task_type_is_read():
    goals = {
        ("put a mug in safe", "put some mug on safe"): Goal("mug", "safe"),
        ("put two mug in safe", "find two mug and put them in safe"): Goal("mug", "safe", 2),
        ("put a clean mug in safe", "clean some mug and put it in safe"): Goal(
            "mug", "safe", 1, Treatment.CLEAN
        ),
        ("put a hot mug in safe", "heat some mug and put it in safe"): Goal("mug", "safe", 1, Treatment.HEAT),
        ("put a cool mug in safe", "cool some mug and put it in safe"): Goal(
            "mug", "safe", 1, Treatment.COOL
        ),
        ("look at cd under the lamp", "examine the cd with the lamp"): Goal("cd", "lamp", is_to_look=True),
        ("Put the soap bar into the garbage can.",): Goal("soapbar", "garbagecan"),
        ("tidy up", "put it in the safe"): None,
    }
    for tasks, goal in goals.items():
        assert [read_goal(task) for task in tasks] == [goal] * len(tasks)


@pytest.mark.parametrize(("is_older", "put"), [(True, "put cup 1 in/on"), (False, "move cup 1 to")])
def test_it_heats_without_opening_and_leaves_look_alikes_alone(is_older, put):
    spots = {"countertop 1": ["mug 1", "cupcake 1", "cup 1"]}, {"microwave 1": []}, {"cabinet 1": []}
    goal = "put a hot cup in cabinet", has("cup", "cabinet", after="heat")
    house = Household(*goal, *spots, closed=["microwave 1", "cabinet 1"], is_older=is_older)
    assert commands(house) == [
        "go to countertop 1",
        "take cup 1 from countertop 1",
        "go to microwave 1",
        "heat cup 1 with microwave 1",
        "go to cabinet 1",
        "open cabinet 1",
        f"{put} cabinet 1",
    ]


def test_one_stop_searches_every_place_within_reach():
    spots = (
        {"shelf 1": [], "shelf 2": [], "shelf 3": []},
        {"shelf 4": [], "shelf 5": ["vase 1"]},
        {"bed 1": []},
    )
    done = commands(Household("put a vase in bed", has("vase", "bed"), *spots))
    assert done[:3] == ["go to shelf 1", "go to shelf 4", "take vase 1 from shelf 5"]


def test_the_second_thing_is_fetched_from_memory_and_joins_the_first():
    def house():
        spots = {"desk 1": []}, {"bed 1": ["pen 1", "pen 2"]}, {"safe 1": []}, {"safe 2": []}
        return Household("put two pen in safe", has("pen", "safe", 2), *spots)

    assert commands(house())[-4:] == [
        "go to bed 1",
        "take pen 2 from bed 1",
        "go to safe 1",
        "move pen 2 to safe 1",
    ]
    assert commands(house(), ingredients=Ingredients(memory=False)).count("go to desk 1") == 2


def test_a_thing_that_is_in_place_already_stays_there():
    spots = {"desk 1": ["cd 1"]}, {"desk 2": []}, {"garbagecan 1": ["cd 2"]}
    done = commands(Household("put two cd in desk", has("cd", "desk", 2), *spots))
    assert [each for each in done if each.startswith("take")] == ["take cd 2 from garbagecan 1"]


def test_a_thing_that_two_places_list_counts_once():
    spots = {"desk 1": ["pen 1"], "shelf 1": ["pen 1"]}, {"garbagecan 1": ["pen 2"]}, {"safe 1": []}
    done = commands(Household("put two pen in safe", has("pen", "safe", 2), *spots))
    assert [each.split(" from")[0] for each in done if each.startswith("take")] == [
        "take pen 1",
        "take pen 2",
    ]


def test_a_lamp_seen_on_the_way_is_remembered():
    spots = {"bed 1": [], "shelf 1": ["desklamp 1"]}, {"sofa 1": ["pillow 1"]}, {"desk 1": []}
    done = commands(Household("look at pillow under the desklamp", lit("pillow"), *spots))
    assert done[-3:] == ["take pillow 1 from sofa 1", "go to shelf 1", "use desklamp 1"]


def test_unknown_words_are_searched_for_all_the_same():
    spots = {"desk 1": []}, {"credenza 1": ["gizmo 1"]}, {"plinth 1": []}
    house = Household("put a gizmo in plinth", has("gizmo", "plinth"), *spots, closed=["credenza 1"])
    assert commands(house)[-1] == "move gizmo 1 to plinth 1"


def test_it_gives_up_after_trying_each_place_once():
    house = Household("put a pen in bed", has("pen", "bed"), {"bed 1": []}, {"safe 1": []}, closed=["safe 1"])
    ending, episode = house.play()
    assert (ending, sorted(step.command for step in episode.steps)) == (
        Ending.GAVE_UP,
        ["go to bed 1", "go to safe 1", "open safe 1"],
    )


def test_the_other_ways_to_lose():
    spots = {"desk 1": ["pen 1"]}, {"bed 1": []}
    assert (
        Household("put a pen in bed", has("pen", "bed"), *spots).play(max_steps=3)[0] is Ending.OUT_OF_STEPS
    )
    house = Household("tidy up", has("pen", "bed"), *spots)
    assert house.play()[0] is Ending.NOT_UNDERSTOOD


def test_the_priors_name_only_places_that_they_describe():
    priors = household()
    assert {place for habits in priors.habits.values() for place in habits} <= set(priors.places)
