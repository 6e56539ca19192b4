"""Finds the addresses at which other devices on the local network can reach this machine."""

from ipaddress import IPv4Address, IPv4Network

lazy import ifaddr

# In the order in which Wi-Fi routers use them. Container bridges and VPNs favour the last two.
PRIVATE_NETWORKS = tuple(map(IPv4Network, ["192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12"]))
VIRTUAL_ADAPTER_MARKERS = ("docker", "br-", "veth", "vir", "vmnet", "vmware", "vbox", "tun", "tap", "wg", "tailscale")


def list_local_addresses() -> list[str]:
    """Return this machine's IPv4 addresses, the most likely one for a phone on the same Wi-Fi first."""
    ranked_addresses = []
    for adapter in ifaddr.get_adapters():
        is_virtual = any(marker in adapter.nice_name.lower() for marker in VIRTUAL_ADAPTER_MARKERS)
        for address in (IPv4Address(each.ip) for each in adapter.ips if each.is_IPv4):
            if not (address.is_loopback or address.is_link_local):
                ranks = (index for index, network in enumerate(PRIVATE_NETWORKS) if address in network)
                ranked_addresses.append((is_virtual, next(ranks, len(PRIVATE_NETWORKS)), address))
    return [str(address) for *_rank, address in sorted(ranked_addresses)]
