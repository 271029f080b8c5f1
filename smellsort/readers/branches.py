"""Chats in which editing a prompt starts a branch."""

from collections.abc import Callable, Mapping

from smellsort.readers.records import Fields


def visible_branch(
    nodes: Mapping[str, Fields], parent_key: str, current: object, written_at: Callable[[Fields], float]
) -> list[Fields]:
    """The nodes from the root to `current`, or else to the newest leaf."""
    if not isinstance(current, str) or current not in nodes:
        parents = {node.get(parent_key) for node in nodes.values()}
        leaves = [key for key in nodes if key not in parents]
        # Reversed, so that the last leaf wins where times are equal or missing.
        current = max(reversed(leaves), key=lambda key: written_at(nodes[key]), default=None)
    branch: dict[str, Fields] = {}
    while isinstance(current, str) and current in nodes and current not in branch:
        branch[current] = nodes[current]
        current = nodes[current].get(parent_key)
    return list(reversed(branch.values()))
