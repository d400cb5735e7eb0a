"""The one hash by which texts are told apart."""

import hashlib


def text_hash(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()[:32]
