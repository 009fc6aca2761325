import pytest

from vision.reading.reader import LocalReader


@pytest.fixture(scope="package")
def reader():
    reader = LocalReader()
    yield reader
    reader.close()


@pytest.fixture(autouse=True)
def one_reader_for_all(reader, monkeypatch):
    """Its process takes seconds to start."""
    monkeypatch.setattr("app.core.watching.watch.LocalReader", lambda: reader)
