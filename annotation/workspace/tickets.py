"""Proof that a judge was shown an item, for a backup that was made before they were given it.

An item's key is no such proof, since judges share it and anyone can read it in an answer file.
"""

from hashlib import blake2b
from uuid import UUID


def ticket_for(secret: str, item_key: UUID, rubric: str = "") -> str:
    """It is made from the judge's `secret`. A sheet's ticket is for one `rubric`."""
    return blake2b(f"{item_key}{rubric}".encode(), digest_size=6, key=secret.encode()).hexdigest()
