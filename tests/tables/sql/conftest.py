import pytest

from tests import servers


@pytest.fixture
def new_database(request, tmp_path, geo):
    """Give a function that makes an empty database of the named kind."""

    def new_database(kind):
        if kind == "sqlite":
            return servers.Database(f"sqlite:///{tmp_path}/user.db")
        return request.getfixturevalue(kind).new_database()

    return new_database
