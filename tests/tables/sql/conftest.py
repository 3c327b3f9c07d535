import pytest

from tests import servers


@pytest.fixture
def new_database(request, tmp_path, geo):
    """Makes an empty database of the kind that is named."""

    def new_database(kind):
        if kind == "sqlite":
            return servers.Database(f"sqlite:///{tmp_path}/user.db")
        return request.getfixturevalue(kind).new_database()

    return new_database
