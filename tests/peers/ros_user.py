"""A user's node, for test_ros.py to run in the Python that has rclpy. It prints what it saw as JSON.

Usage: ros_user.py SERVICE_PACKAGE SERVICE_NAME, where an empty package means that it uses only the topic.
"""

import json
import sys
import time
from importlib import import_module

import rclpy
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import JointState
from std_msgs.msg import Empty, String

package, service_name = sys.argv[1:]
rclpy.init(args=[])
node = rclpy.create_node("user")
latched = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
commands = node.create_publisher(String, "/deskhand/command", latched)
stops = node.create_publisher(Empty, "/deskhand/stop", 10)
results, statuses, joints = [], [], []
heard = node.create_subscription(
    String, "/deskhand/result", lambda m: results.append(json.loads(m.data)), 100
)
node.create_subscription(String, "/deskhand/status", lambda m: statuses.append(json.loads(m.data)), latched)
node.create_subscription(JointState, "/deskhand/joint_states", joints.append, 100)


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, (results, statuses[-1:])
        rclpy.spin_once(node, timeout_sec=0.1)


def say(value):
    print(json.dumps(value), flush=True)


def call(text):
    answer = client.call_async(service.Request(command=text))
    until(answer.done)
    return {"received": answer.result().received, "message": answer.result().message}


commands.publish(String(data="put the blue cube in the box"))
say("latched")
until(lambda: statuses and len(joints) >= 20 and commands.get_subscription_count())
until(heard.get_publisher_count)
say({"names": list(joints[-1].name), "stamps": len({str(each.header.stamp) for each in joints})})
sys.stdin.readline()

commands.publish(String(data="你拿着什么？"))
until(lambda: results)
calls = []
if package:
    service = import_module(f"{package}.srv").TextCommand
    client = node.create_client(service, service_name)
    until(client.service_is_ready)
    calls += [call(" "), call("put the red cube in the box")]
    calls[-1]["results_by_then"] = len(results)
    until(lambda: len(results) == 3)
    calls.append(call("put the green cube in the box"))
    until(lambda: statuses[-1]["activity"] == "moving")
    stops.publish(Empty())
    until(lambda: len(results) == 5 and statuses[-1]["activity"] == "halted" and not statuses[-1]["tasks"])
poses = len({tuple(each.position) for each in joints})
say({"results": results, "statuses": statuses, "calls": calls, "poses": poses})
node.destroy_node()
rclpy.shutdown()
