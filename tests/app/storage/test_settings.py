import errno
import os
import traceback
from pathlib import Path

import pytest

from app.core.wording import Wording
from app.storage.settings import (
    ArmSettings,
    DeskSettings,
    ModelSettings,
    Profile,
    Section,
    Settings,
    ViewSettings,
    WindowSettings,
)
from app.storage.settings_file import SettingsError, load_settings, save_settings
from robot.phrase import Language

CHOSEN = Settings(
    window=WindowSettings(language="zh", theme="dark"),
    view=ViewSettings(shadows=False, skin_folder='C:\\机械臂 "Parts"'),
    desk=DeskSettings(scene="My Desk.json"),
    arm=ArmSettings(speed=0.5),
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.toml"


def test_a_missing_file_gives_the_defaults(path):
    assert load_settings(path) == Settings()
    assert not path.exists()


def test_saved_settings_load_back(tmp_path):
    save_settings(tmp_path / "new" / "settings.toml", CHOSEN)
    assert load_settings(tmp_path / "new" / "settings.toml") == CHOSEN


def test_every_setting_is_explained_in_the_file_and_the_docs(path):
    save_settings(path, Settings())
    pages = (Path(__file__).parents[3] / "docs").glob("*.md")
    manual = "".join(page.read_text(encoding="utf-8") for page in pages)
    for table, section in Settings():
        if isinstance(section, Section):
            for name, field in type(section).model_fields.items():
                assert f"# {field.description}" in path.read_text(encoding="utf-8")
                assert f"`{table}.{name}`" in manual


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_another_editor_loads_as_a_clean_one(path, encoding):
    text = '[Window]\nTHEME = "Dark"\nlanguage = "ｚｈ"\n[desk]\nScene = "桌面 A.json"\n[ARM]\nspeed = 1\n'
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert load_settings(path) == Settings(
        window=CHOSEN.window, desk=DeskSettings(scene="桌面 A.json"), arm=ArmSettings(speed=1.0)
    )


@pytest.mark.parametrize(
    "text",
    [
        '# 我的\n[Window]\nTheme = "Light"  # mine\n\n[arm]\nspeed = 1',
        '# 我的\nwindow = {theme = "light"}  # mine\n',
        '# 我的\nwindow.theme = "light"  # mine\n',
        '# 我的\nview.shadows = true  # mine\narm.speed = 1\nview.skin_folder = "x"\n',
        '# 我的\nwindow.theme = "light"  # mine\n[arm]\n',
        "# 我的\n# mine",
    ],
)
def test_saving_keeps_the_users_comments(path, text):
    path.write_text(text, encoding="utf-8")
    save_settings(path, CHOSEN)
    saved = path.read_text(encoding="utf-8")
    assert load_settings(path) == CHOSEN
    assert "# 我的" in saved
    assert "# mine" in saved
    save_settings(path, CHOSEN)
    assert path.read_text(encoding="utf-8") == saved


@pytest.mark.parametrize(
    ("content", "hint"),
    [
        (b"[window]\ntheme = dark\n", "line 2"),
        (b'[window]\ntheme = "pink"\n', "window.theme.*'light'"),
        (b'[window]\nthem = "dark"\n', "'them'.*write theme"),
        (b'[window]\ntheme = "dark"\nTheme = "light"\n', "twice"),
        (b'[window]\ntheme = "dark"\ntheme = "light"\n', "theme"),
        (b'[view]\nskin_folder = "C:\\parts"\n', "line 2.*single quotes"),
        (b"window = 3\n", "window.*section"),
        (b"[arm]\nspeed = 9\n", "arm.speed.*2"),
        (b"[arm]\nspeed = nan\n", "arm.speed"),
        (b"[arm]\nspeed = true\n", "arm.speed"),
        (b'[models]\nchat = "lokal"\n[models.profiles.local]\n', "'lokal'.*no such profile.*'local'"),
        (b'[models.profiles.a]\npreset = "gpt"\n', "models.profiles.a.preset.*'openai'"),
        (b"[models.profiles.a]\ntimeout = 0\n", "models.profiles.a.timeout"),
        (b'[arm]\nspeed = "1"\n', "arm.speed.*without quotes"),
        (b'[view]\nshadows = "yes"\n', "view.shadows.*true or false"),
        (b'[quiet]\nhours = "late"\n', "quiet.hours.*'23:00-07:00'"),
        (b'[camera]\ndesk = "front"\n', "camera.desk.*'front' is not a camera"),
        (b'[redis]\nurl = "redis://host?x=1"\n', "redis.url.*write only"),
        (b"Version = 2\n[future]\n", "newer Deskhand"),
        ("# 设置".encode("gbk"), "UTF-8"),
        (b"\0" * 64, "line 1"),
    ],
)
def test_a_broken_file_is_reported_and_never_overwritten(path, content, hint):
    path.write_bytes(content)
    with pytest.raises(SettingsError, match=rf"settings\.toml.*{hint}") as caught:
        load_settings(path)
    in_chinese = Wording(Language.CHINESE).fragment(caught.value.reason)
    assert in_chinese.endswith("。") and str(path) in in_chinese
    with pytest.raises(SettingsError, match=hint):
        save_settings(path, Settings())
    assert path.read_bytes() == content


def test_an_unchecked_copy_is_not_saved(path):
    too_fast = Settings().model_copy(update={"arm": ArmSettings().model_copy(update={"speed": 9.0})})
    with pytest.raises(SettingsError, match=r"arm\.speed"):
        save_settings(path, too_fast)
    assert not path.exists()


def test_a_full_disk_leaves_the_old_file_and_no_litter(path, monkeypatch):
    def fill_up(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    save_settings(path, CHOSEN)
    monkeypatch.setattr(os, "fsync", fill_up)
    with pytest.raises(SettingsError, match="No space"):
        save_settings(path, Settings())
    assert load_settings(path) == CHOSEN
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")
def test_a_linked_file_stays_a_link(path, tmp_path):
    path.symlink_to(tmp_path / "dotfiles.toml")
    save_settings(path, CHOSEN)
    assert path.is_symlink()
    assert load_settings(tmp_path / "dotfiles.toml") == CHOSEN


def with_profiles(chat="", **profiles):
    return Settings(models=ModelSettings(chat=chat, profiles=profiles))


@pytest.mark.parametrize(
    "text",
    [
        "",
        '[models.profiles.Local]\nPreset = "Ollama"  # mine\n[arm]\n[models.profiles.old]\nmodel = "x"\n',
        'models = {profiles = {old = {model = "x"}}}  # mine\n',
        '[models.profiles]\nLocal = {model = "x"}  # mine\n',
    ],
)
def test_profiles_are_added_changed_and_removed(path, text):
    path.write_text(text, encoding="utf-8")
    local, hosted = Profile(preset="ollama", model="Qwen3:4B"), Profile(preset="qwen", confirm_readings=False)
    for settings in (
        with_profiles("Local", Local=local, **{"通义 2.5": hosted}),
        with_profiles(Local=hosted),
    ):
        save_settings(path, settings)
        assert load_settings(path) == settings
        assert ("# mine" in text) == ("# mine" in path.read_text(encoding="utf-8"))
    for settings in (Settings(), with_profiles(new=local)):
        save_settings(path, settings)
        assert load_settings(path) == settings


def test_a_file_that_would_not_read_back_is_left_as_it_was(path):
    text = '[models]\nprofiles.old.model = "x"\nstrict = false\n'
    path.write_text(text, encoding="utf-8")
    with pytest.raises(SettingsError, match="dotted keys"):
        save_settings(path, with_profiles(new=Profile()))
    assert path.read_text(encoding="utf-8") == text


def test_a_key_in_the_file_is_refused_without_being_shown(path):
    path.write_text('[models.profiles.a]\napi_key = "sk-secret"\n', encoding="utf-8")
    with pytest.raises(SettingsError, match=r"models\.profiles\.a.*api_key") as caught:
        load_settings(path)
    assert "sk-secret" not in "".join(traceback.format_exception(caught.value))
