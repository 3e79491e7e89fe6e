import secrets

import pytest

from tests.services import object_store


@pytest.fixture(scope="session")
def bucket():
    with object_store() as uri:
        yield uri


@pytest.fixture(params=["disk", "s3"])
def out(request, tmp_path):
    return (
        str(tmp_path / "out")
        if request.param == "disk"
        else f"{request.getfixturevalue('bucket')}/{secrets.token_hex()}"
    )
