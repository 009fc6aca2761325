import keyring
import pytest
from click.testing import CliRunner

from app.cli.redis import redis_password
from app.gateways.redis.password import load_password
from app.storage.paths import settings_path
from app.storage.sections.redis import PASSWORD_VARIABLE, RedisSettings
from app.storage.settings_file import SettingsError, load_settings


class Ring(dict):
    def get_password(self, *name):
        return self.get(name)

    def set_password(self, service, user, password):
        self[service, user] = password

    def delete_password(self, *name):
        del self[name]


def test_it_is_kept_for_one_address_and_can_be_forgotten(monkeypatch):
    ring, url = Ring(), RedisSettings().url
    monkeypatch.setattr(keyring, "get_keyring", lambda: ring)
    assert "sesame" not in CliRunner().invoke(redis_password, input="sesame\n").output
    assert (load_password(url), load_password("redis://elsewhere.invalid")) == ("sesame", None)
    CliRunner().invoke(redis_password, input="\n")
    assert not ring


def test_without_a_keyring_the_variable_is_named():
    assert PASSWORD_VARIABLE in CliRunner().invoke(redis_password, input="sesame\n").output


@pytest.mark.parametrize(
    "url",
    [
        "redis://:sesame@host",
        "redis://host?password=sesame",
        "redis://me:sesame/1@host",
        "redis://host/sesame",
        "rediss://host?ssl_password=sesame",
        "sesame",
    ],
)
def test_the_settings_neither_take_it_nor_repeat_it(url):
    settings_path().write_text(f'[redis]\nurl = "{url}"\n')
    with pytest.raises(SettingsError, match=r"redis\.url") as refusal:
        load_settings(settings_path())
    assert "sesame" not in str(refusal.value)
