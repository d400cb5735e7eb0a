"""Text of the kinds that network engineers file."""

BANNER = "banner motd ^C " + "Authorised access only. All activity on this device is logged and reviewed. " * 3 + "^C\n"
REMARK = "The night crew keeps spare optics in the blue cabinet behind the loading dock."


def config(interfaces):
    return "".join(
        f"interface GigabitEthernet1/0/{n}\n description access port {n}\n switchport access vlan {100 + n % 40}\n!\n"
        for n in range(interfaces)
    )


def route_table(routes):
    return "".join(f"O    10.{n}.0.0/16 [110/{20 + n}] via 10.255.0.{n}, 3d04h, Te1/1/{n % 4}\n" for n in range(routes))
