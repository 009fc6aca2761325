"""Deskhand's ROS 2 node. Deskhand runs it in the user's own Python, which may be as old as 3.10.

It needs only the standard library and ROS. Its argument is the [ros] table as JSON. It trades JSON lines with
Deskhand, each with a "kind", and ends when its input does:

    out   ready {service_error} | no_ros {python, error} | command {text, at, call}
    in    answer {call, received, message} | publish {topic, data} | joints {names, positions}
"""

from __future__ import annotations

import itertools
import json
import os
import queue
import sys
import threading
import time
from importlib import import_module
from typing import Any

_DEPTH = 200  # messages that a burst may leave waiting
_FIELDS = ({"command": "string"}, {"received": "boolean", "message": "string"})

# ROS logs to standard output, so Deskhand gets a copy of it and everything else goes to standard error.
_pipe = os.fdopen(os.dup(1), "w", encoding="ascii")
os.dup2(2, 1)


def tell(kind: str, **fields: object) -> None:
    print(json.dumps({"kind": kind, **fields}), file=_pipe, flush=True)


try:
    import rclpy  # type: ignore[import-not-found]
    from rclpy.callback_groups import ReentrantCallbackGroup  # type: ignore[import-not-found]
    from rclpy.qos import DurabilityPolicy, QoSProfile  # type: ignore[import-not-found]
    from rclpy.task import Future  # type: ignore[import-not-found]
    from sensor_msgs.msg import JointState  # type: ignore[import-not-found]
    from std_msgs.msg import Empty, String  # type: ignore[import-not-found]
except ImportError as error:
    tell("no_ros", python=sys.executable, error=str(error).partition("\n")[0])
    sys.exit(1)


def load_service_type(name: str) -> Any:
    package, _, kind = name.split("/")
    service = getattr(import_module(f"{package}.srv"), kind)
    for part, wanted in zip((service.Request, service.Response), _FIELDS, strict=True):
        if not wanted.items() <= part.get_fields_and_field_types().items():
            raise TypeError("it needs the fields 'string command', 'bool received' and 'string message'")
    return service


class Bridge:
    """All but `listen` runs on the one thread that spins the node."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.is_done = False
        self.node = node = rclpy.create_node("deskhand", namespace=settings["namespace"])
        self._incoming: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        self._wake = node.create_guard_condition(self._obey)
        self._calls: dict[int, Any] = {}
        self._numbers = itertools.count()
        self._joints = JointState()
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._publishers = {
            "status": node.create_publisher(String, "status", latched),
            "result": node.create_publisher(String, "result", _DEPTH),
        }
        # Volatile, so that what a latching publisher said before we came is not carried out.
        fresh = QoSProfile(depth=_DEPTH, durability=DurabilityPolicy.VOLATILE)
        node.create_subscription(Empty, "stop", self._on_stop, fresh)
        if topic := settings["command_topic"]:
            node.create_subscription(String, topic, self._on_command, fresh)
        if topic := settings["joint_states_topic"]:
            self._joint_states = node.create_publisher(JointState, topic, 10)
            node.create_timer(1 / settings["joint_states_rate"], self._publish_joints)

    def serve(self, name: str, type_name: str) -> str:
        """Returns why it cannot, or nothing."""
        try:
            service = load_service_type(type_name)
            self.node.create_service(service, name, self._on_call, callback_group=ReentrantCallbackGroup())
        except Exception as error:  # a half-built package fails in many ways, and the topic works without it
            return str(error).partition("\n")[0] or type(error).__name__
        return ""

    def listen(self) -> None:
        try:
            for line in sys.stdin:
                self._incoming.put(json.loads(line))
                self._wake.trigger()
        finally:
            self._incoming.put(None)
            self._wake.trigger()

    def _on_command(self, message: Any) -> None:
        tell("command", text=message.data, at=time.time(), call=None)

    def _on_stop(self, _: Any) -> None:
        """It has a topic of its own, because in a flood of commands ROS may delay or drop any of them."""
        tell("command", text="stop", at=time.time(), call=None)

    async def _on_call(self, request: Any, response: Any) -> Any:
        """Deskhand answers as soon as the command is queued. Meanwhile the node goes on, so Stop gets in."""
        call = next(self._numbers)
        answered = self._calls[call] = Future(executor=self.node.executor)
        tell("command", text=request.command, at=time.time(), call=call)
        response.received, response.message = await answered
        return response

    def _obey(self) -> None:
        for _ in range(self._incoming.qsize()):
            message = self._incoming.get()
            if message is None:
                self.is_done = True
            elif message["kind"] == "answer":
                self._calls.pop(message["call"]).set_result((message["received"], message["message"]))
                self._wake.trigger()  # an older rclpy looks at a waiting callback only when it is woken
            elif message["kind"] == "joints":
                self._joints.name, self._joints.position = message["names"], message["positions"]
            elif message["kind"] == "publish":
                data = json.dumps(message["data"], ensure_ascii=False).encode(errors="replace").decode()
                self._publishers[message["topic"]].publish(String(data=data))

    def _publish_joints(self) -> None:
        if self._joints.position:
            self._joints.header.stamp = self.node.get_clock().now().to_msg()
            self._joint_states.publish(self._joints)


def main() -> None:
    settings = json.loads(sys.argv[1])
    rclpy.init(args=[])
    bridge = Bridge(settings)
    name = settings["service_name"]
    tell("ready", service_error=bridge.serve(name, settings["service_type"]) if name else "")
    threading.Thread(target=bridge.listen, daemon=True).start()
    executor = rclpy.get_global_executor()
    executor.add_node(bridge.node)
    while not bridge.is_done:
        executor.spin_once()
    bridge.node.destroy_node()
    rclpy.shutdown()


if __name__ == "__main__":
    main()
