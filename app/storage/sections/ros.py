"""Commands from ROS 2."""

from __future__ import annotations

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from app.storage.sections.section import BadValueError, Section, quoted

_WORD = r"[A-Za-z_][A-Za-z0-9_]*"


def _check_name(name: str) -> str:
    if name and not re.fullmatch(rf"/?{_WORD}(/{_WORD})*", name):
        raise BadValueError("ros_name", value=quoted(name))
    return name


def _check_namespace(name: str) -> str:
    if not re.fullmatch(rf"/|(/{_WORD})+", name):
        raise BadValueError("ros_namespace", value=quoted(name))
    return name


def _check_type(name: str) -> str:
    if not re.fullmatch(rf"{_WORD}/srv/{_WORD}", name):
        raise BadValueError("ros_type", value=quoted(name))
    return name


Name = Annotated[str, AfterValidator(_check_name)]


class RosSettings(Section):
    """A name that does not start with a slash is inside the namespace."""

    enabled: bool = Field(default=False, description="Run a ROS 2 node that takes commands.")
    python: str = Field(default="python3", min_length=1, description="The Python that has rclpy.")
    setup_script: str = Field(
        default="", description="A bash script to source first, such as /opt/ros/jazzy/setup.bash."
    )
    namespace: Annotated[str, AfterValidator(_check_namespace)] = Field(
        default="/deskhand", description="The node's namespace. Each desk needs its own."
    )
    command_topic: Name = Field(default="command", description="The topic for commands. Empty for none.")
    service_name: Name = Field(
        default="send_text_command", description="The service for commands. Empty for none."
    )
    service_type: Annotated[str, AfterValidator(_check_type)] = Field(
        default="deskhand_msgs/srv/TextCommand", description="The service's type."
    )
    joint_states_topic: Name = Field(
        default="joint_states", description="The topic for the joints' angles. Empty for none."
    )
    joint_states_rate: float = Field(
        default=20.0, ge=1, le=50, description="How often in a second they are published, from 1 to 50."
    )
    lifetime: int = Field(
        default=60,
        ge=1,
        le=86_400,
        description="Seconds after which a command that has not moved the arm never will.",
    )
