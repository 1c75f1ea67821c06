import pytest
from mock_api import MockApi
from runner import Runner


@pytest.fixture(scope="session")
def runner(tmp_path_factory):
    with MockApi() as api:
        runner = Runner(api, tmp_path_factory.mktemp("home"))
        yield runner
        runner.close()
        api.shutdown()
