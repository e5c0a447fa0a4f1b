import httpx
import pytest

from deepweave.errors import StoreError
from deepweave.store.external.login import Login


def logins_sent(address, may_be_plain, sent):
    def answer(request):
        sent.extend(request.headers.get_list("authorization"))
        return httpx.Response(200 if sent else 401, headers={"WWW-Authenticate": "Basic"})

    httpx.Client(auth=Login("ann", "pw", may_be_plain), transport=httpx.MockTransport(answer)).get(address)
    return sent


@pytest.mark.parametrize(
    ("address", "may_be_plain"),
    [("https://rdf.test/", False), ("http://localhost:7878/", False), ("http://rdf.test/", True)],
)
def test_basic_login_is_sent(address, may_be_plain):
    assert logins_sent(address, may_be_plain, []) == ["Basic YW5uOnB3"]


def test_password_does_not_cross_the_network_unencrypted():
    sent = []
    with pytest.raises(StoreError, match="store_plain_login"):
        logins_sent("http://rdf.test/", False, sent)
    assert not sent
