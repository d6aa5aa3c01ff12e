import pytest

from classlib.site.publishing import publish


@pytest.fixture(scope="session")
def published(root, tmp_path_factory):
    """The real course's site, and what publishing it reported."""
    folder = tmp_path_factory.mktemp("site")
    return folder, publish(root, folder)


@pytest.fixture(scope="session")
def site(published):
    return published[0]
