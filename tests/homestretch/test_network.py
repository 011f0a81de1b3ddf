from types import SimpleNamespace

from homestretch.server import network


def test_the_default_routes_address_comes_before_a_virtual_adapters(monkeypatch):
    addresses = ("127.0.0.1", "172.17.0.1", "192.168.56.1", "169.254.3.4", "10.0.0.7")
    adapter = SimpleNamespace(ips=[SimpleNamespace(ip=address) for address in addresses])
    monkeypatch.setattr("ifaddr.get_adapters", lambda: [adapter])
    monkeypatch.setattr(network, "_default_route_address", lambda: "10.0.0.7")
    assert network.own_addresses() == ["10.0.0.7", "192.168.56.1", "172.17.0.1"]
