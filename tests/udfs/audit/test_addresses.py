"""The rule alone: nothing here opens a socket."""

from ipaddress import IPv4Address

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gleanery.udfs.audit.addresses import is_public

NOT_PUBLIC = """
    127.0.0.1 127.255.0.9 0.0.0.0 10.1.2.3 172.16.0.1 172.31.255.255 192.168.1.1 169.254.169.254 100.64.0.1
    168.63.129.16 192.0.0.192 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 fe80::1 fe80::1%eth0 fc00::1 fd00:ec2::254 fec0::1 ff02::1 ::127.0.0.1 2002:7f00:1:: 2001::1 2001:db8::1
    localhost 127.1
"""


@pytest.mark.parametrize("address", NOT_PUBLIC.split())
def test_what_is_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["11.0.0.1", "172.32.0.1", "169.255.0.1", "100.128.0.1", "2a00::1"])
def test_what_is_public(address):
    assert is_public(address)


@given(st.ip_addresses(v=4) | st.just(IPv4Address("127.0.0.1")), st.sampled_from(["::ffff:", "64:ff9b::"]))
def test_an_ipv4_address_within_an_ipv6_one_is_judged_as_itself(address, prefix):
    assert is_public(f"{prefix}{address}") == is_public(str(address))
