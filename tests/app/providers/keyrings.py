"""Keeps tests away from the keyring of whoever runs them."""

import threading

import keyring
from keyring.backend import KeyringBackend


class MemoryKeyring(KeyringBackend):
    priority = -1  # never chosen by itself

    def __init__(self):
        super().__init__()
        self.entries = {}
        self.readers = []

    def get_password(self, service, username):
        self.readers.append(threading.current_thread())
        return self.entries.get((service, username))

    def set_password(self, service, username, password):
        self.entries[service, username] = password

    def delete_password(self, service, username):
        del self.entries[service, username]


def use_keyring(monkeypatch, backend):
    monkeypatch.setattr(keyring, "get_keyring", lambda: backend)
    return backend
