import pytest

from app.ui.export.dialog import ExportDialog
from tests.app.ui.helpers import click, until
from tests.exported import everything_in, meta, record, table


@pytest.fixture
def dialog(appearance, shown, deskhand_home, tmp_path):
    dialog = shown(ExportDialog(appearance, deskhand_home / "episodes"))
    dialog.folder.setText(str(tmp_path / "set"))
    return dialog


async def test_the_chosen_episodes_replace_a_data_set_only_on_request(dialog, deskhand_home, tmp_path):
    record(deskhand_home / "episodes")
    chosen = record(deskhand_home / "episodes", skills=[("pick <b>it</b>", 2, 9, True)])
    (tmp_path / "set/meta").mkdir(parents=True)
    (tmp_path / "set/meta/info.json").write_text('{"codebase_version": "v2.1", "features": {}}')
    dialog.open_for([chosen.name])
    for name, value in {"cut": "skills", "video": "none", "unit": "range"}.items():
        click(dialog.choices[name].buttons[value])
    assert dialog.install_row.isHidden() and dialog.replace_button.isHidden()

    click(dialog.export_button)
    await until(dialog.replace_button.isVisible)
    assert meta(tmp_path / "set", "info")["codebase_version"] == "v2.1"
    click(dialog.replace_button)
    await until(dialog.export_button.isVisible)
    assert "Episodes: 1" in dialog.outcome.text() and dialog.replace_button.isHidden()
    assert table(tmp_path / "set/meta/episodes")[0]["tasks"] == ["pick <b>it</b>"]
    assert meta(tmp_path / "set", "deskhand")["units"] == "range"


async def test_an_export_is_cancelled_and_a_folder_needs_its_full_path(dialog, deskhand_home, tmp_path):
    record(deskhand_home / "episodes")
    dialog.open_for()
    click(dialog.export_button)
    await until(lambda: everything_in(tmp_path))
    click(dialog.cancel_button)
    await until(dialog.export_button.isVisible)
    assert dialog.outcome.text() == "The export was cancelled." and not everything_in(tmp_path)

    dialog.folder.setText("")
    click(dialog.export_button)
    await until(dialog.problem.isVisible)
    assert "full path" in dialog.problem.text()


def test_without_the_extra_it_offers_to_install_it(dialog, monkeypatch):
    monkeypatch.setattr("sys.frozen", True, raising=False)
    dialog.open_for()
    assert dialog.install_row.install_button.isVisible() and not dialog.export_button.isEnabled()
