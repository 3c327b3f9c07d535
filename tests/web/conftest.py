import pytest
import requests

from tests import servers


@pytest.fixture
def service(workspace, tmp_path):
    (tmp_path / "temp").mkdir()
    with servers.service("--max-upload", "1", TMPDIR=str(tmp_path / "temp")) as started:
        yield started


@pytest.fixture
def call(service):
    """Send a request to the API with the editing token, and hold it to a status."""

    def call(method, path, status=200, token=service.edit, headers=(), **options):
        url = service.url + (path if path.startswith("/") else f"/api/v1/{path}")
        own = {"Authorization": f"Bearer {token}"} if token else {}
        with requests.Session() as session:
            session.trust_env = False
            response = session.request(
                method, url, headers=own | dict(headers), allow_redirects=False, **options
            )
        assert response.status_code == status, (method, path, response.text)
        return response

    return call
