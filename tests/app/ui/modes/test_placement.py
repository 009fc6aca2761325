from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPoint, QRect, QSize

from app.ui.modes.geometry import BALL, TALLEST, first_place, next_to, place
from scheduler.conditions import WindowMode

HD = QRect(0, 0, 1920, 1080)
SECOND = QRect(1920, -200, 1280, 1024)

coordinates = st.integers(-5000, 5000)
points = st.builds(QPoint, coordinates, coordinates)
screens = st.lists(
    st.builds(QRect, coordinates, coordinates, st.integers(100, 4000), st.integers(100, 2200)),
    min_size=1,
    max_size=3,
)
modes = st.sampled_from([WindowMode.BALL, WindowMode.COMPACT, WindowMode.FULL])
shares = st.floats(0, 1)
patient = settings(deadline=None, max_examples=60)


@patient
@given(modes, points, screens)
def test_it_is_always_whole_on_one_screen_with_the_ball_in_a_corner(mode, wanted, screens):
    placement = place(mode, wanted, screens)
    frame, ball = placement.frame, placement.ball
    assert any(screen.contains(frame) for screen in screens)
    assert ball.size() == BALL and frame.height() <= TALLEST
    assert ball.left() == frame.left() or ball.right() == frame.right()
    assert ball.top() == frame.top() or ball.bottom() == frame.bottom()
    parts = (ball, placement.strip, placement.body)
    assert sum(part.width() * part.height() for part in parts) == frame.width() * frame.height()
    assert all(part.isEmpty() or (frame.contains(part) and not part.intersects(ball)) for part in parts[1:])


@patient
@given(modes, st.sampled_from([HD, SECOND]), shares, shares)
def test_opening_leaves_the_ball_where_it_is_and_a_bubble_covers_nothing(mode, screen, across, down):
    wanted = screen.topLeft() + QPoint(
        int(across * (screen.width() - 100)), int(down * (screen.height() - 100))
    )
    placement = place(mode, wanted, [HD, SECOND])
    assert placement.ball.topLeft() == wanted
    bubble = next_to(QSize(340, 260), placement, [HD, SECOND])
    assert screen.contains(bubble) and not bubble.intersects(placement.frame)


def test_it_opens_away_from_the_edges():
    assert place(WindowMode.FULL, QPoint(0, 0), [HD]).frame == QRect(0, 0, 420, 640)
    assert place(WindowMode.FULL, first_place(HD), [HD]).frame == QRect(1476, 416, 420, 640)
    assert place(WindowMode.FULL, QPoint(900, 490), [HD]).frame == QRect(900, 490, 420, 590)


def test_a_ball_on_an_unplugged_monitor_comes_to_the_nearest_edge():
    assert place(WindowMode.BALL, QPoint(2500, -100), [HD]).ball.topLeft() == QPoint(1820, 0)
