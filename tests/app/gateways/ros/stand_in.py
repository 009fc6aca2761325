"""Takes the place of the bridge: each line that a test writes to the socket goes to Deskhand, and back."""

import json
import os
import socket
import sys
import threading

test = socket.create_connection(("127.0.0.1", int(os.environ["STAND_IN_PORT"])))
test.sendall(json.dumps({"kind": "hello", "environment": dict(os.environ)}).encode() + b"\n")


def pass_on():
    while data := test.recv(65536):
        os.write(1, data)
    os.write(2, b"lost the network\n")
    os._exit(3)


threading.Thread(target=pass_on, daemon=True).start()
for line in sys.stdin.buffer:
    test.sendall(line)
