"""The Python API, on a sample palace that is deleted afterwards."""

import tempfile

from mempalace import Client, PalaceError


def show(palace: Client) -> None:
    palace.add_drawer("campus", "ospf", "Area 10 is a stub: the access switches have little memory.")
    palace.kg_add("sw-a1", "in_area", "area 10", valid_from="2026-02-01")

    for hit in palace.search("why is area 10 a stub?")["results"]:
        print(hit["wing"], hit["room"], hit["text"])
    for fact in palace.kg_query("sw-a1", as_of="2026-03")["facts"]:
        print(fact["subject"], fact["predicate"], fact["object"], "since", fact["valid_from"])
    try:
        palace.kg_invalidate("sw-a1", "in_area", "area 20")
    except PalaceError as error:
        print(f"{error.code}: {error.message}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Client(folder, agent="example") as client:
        try:
            show(client)
        finally:
            client.stop()
