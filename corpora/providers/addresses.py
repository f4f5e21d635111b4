"""Keeps an address that a researcher typed from reaching the server's own network."""

import ipaddress
import socket
from ipaddress import IPv4Address, IPv6Address
from typing import TYPE_CHECKING

from corpora.providers.failures import Stop, Temporary
from ground.errors import InputError

if TYPE_CHECKING:
    import httpx

NAT64 = ipaddress.ip_network("64:ff9b::/96")
# Cloud hosts hand out credentials here. Most do so on a link-local address, refused as a class.
METADATA = {ipaddress.ip_address(a) for a in ("fd00:ec2::254", "100.100.100.200", "168.63.129.16")}


def parse_address(text: str) -> str:
    """Return the address in its usual form. Errors do not quote it, since it may hold a key."""
    import httpx

    try:
        url = httpx.URL(text.strip())
        is_web = url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 65536
    except (httpx.InvalidURL, UnicodeError):
        is_web = False
    if not is_web or "%" in url.host:
        raise InputError("The address must look like https://example.org/v1.")
    if url.userinfo or "?" in text or "#" in text:
        raise InputError(
            "The address may have a host, a port and a path, but no password, query or fragment. "
            "A key goes in its own field."
        )
    return str(url).rstrip("/")


def host_of(address: str) -> str:
    import httpx

    return httpx.URL(address).netloc.decode()


def is_allowed(address: str, *, allow_private: bool) -> bool:
    ip = _unwrap(ipaddress.ip_address(address))
    if ip.is_link_local or ip.is_multicast or ip.is_unspecified or ip in METADATA:
        return False
    is_site_local = isinstance(ip, IPv6Address) and ip.is_site_local
    return allow_private or (ip.is_global and not ip.is_reserved and not is_site_local)


def resolve(url: "httpx.URL", *, allow_private: bool) -> list[str]:
    """Return the host's checked addresses. Connect to these, since the name's answer may change."""
    try:
        found = socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)
    except OSError:
        raise Temporary(f"The host {url.host} could not be found.") from None
    addresses = list(dict.fromkeys(str(entry[4][0]) for entry in found))
    if not all(is_allowed(address, allow_private=True) for address in addresses):
        raise Stop(f"{url.host} is a link-local or reserved address, which Daing never contacts.")
    if not all(is_allowed(address, allow_private=allow_private) for address in addresses):
        raise Stop(
            f"{url.host} is a private address. Whoever runs this server can allow those with "
            "DAING_ALLOW_PRIVATE_ADDRESSES."
        )
    return addresses


def _unwrap(ip: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """An IPv6 address can carry an IPv4 one, which is where the packet ends up."""
    if isinstance(ip, IPv4Address):
        return ip
    if ip in NAT64:
        return IPv4Address(int(ip) & 0xFFFFFFFF)
    return ip.ipv4_mapped or ip.sixtofour or ip
