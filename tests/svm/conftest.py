import pytest
from threadpoolctl import threadpool_limits


@pytest.fixture(autouse=True, scope="module")
def one_library_thread():
    """libsvm's and BLAS's own threads wait by spinning, which is very slow beside other tests."""
    with threadpool_limits(1):
        yield
