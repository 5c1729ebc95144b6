"""A short name for a text, which is the same in every process."""

try:  # hashlib would also load OpenSSL, which takes longer than checking a small kernel
    from _blake2 import blake2b
except ImportError:
    from hashlib import blake2b


def digest(text: str) -> str:
    return blake2b(text.encode("utf-8", "surrogatepass"), digest_size=16).hexdigest()
