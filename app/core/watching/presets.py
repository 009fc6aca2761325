"""Rules that many people want. None exists until the user adds it."""

from __future__ import annotations

from app.core.wording import Wording
from robot.phrase import Language
from scheduler.duty import Duty, Remind
from scheduler.triggers import OnSight

COOLDOWN = 300.0  # s

# Each looks for both languages, since a screen often mixes them.
_PRESETS = {
    "build_failed": OnSight(
        (
            "build failed",
            "build failure",
            "compilation failed",
            "tests failed",
            "构建失败",
            "编译失败",
            "测试失败",
        )
    ),
    "error": OnSight(
        ("error", "exception", "traceback", "fatal", "错误", "异常"),
        vetoes=("0 errors", "no errors", "0 个错误", "没有错误"),
    ),
    "finished": OnSight(
        (
            "download complete",
            "upload complete",
            "export complete",
            "build succeeded",
            "下载完成",
            "上传完成",
            "导出完成",
            "构建成功",
        )
    ),
    "running_low": OnSight(
        ("low battery", "battery low", "low disk space", "disk full", "no space left", "电量不足", "空间不足")
    ),
    "dialog": OnSight(description="a dialog box that waits for the user to answer or to sign in"),
}


def presets(language: Language) -> list[Duty]:
    """Each has the same id every time, so it can be added only once."""
    return [
        Duty(
            sighting,
            Remind(Wording(language).text(f"watch.preset.{name}")),
            language=language.value,
            cooldown=COOLDOWN,
            id=f"preset_{name}",
        )
        for name, sighting in _PRESETS.items()
    ]
