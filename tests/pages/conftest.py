import pytest
import trustme

from tests.support.services import HOSTS
from tests.support.sites import Site
from websift_tray.network.trust import tls_context


@pytest.fixture
def web(core, tmp_path, monkeypatch):
    """One secure server for all the hosts that site readers know, and for forum.test."""
    authority, hosts = trustme.CA(), [*HOSTS, "forum.test"]
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
    tls_context.cache_clear()
    with Site(authority.issue_cert(*hosts)) as running:
        core.map_hosts(dict.fromkeys(hosts, running.address))
        yield running
    tls_context.cache_clear()
