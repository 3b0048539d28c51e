"""The instructor's secret, from which the numbers of a problem set or an exam follow."""

import hmac
import secrets
from pathlib import Path

import numpy as np

from voting_course.grading.storage import write


def find_secret(root: Path, given: Path | None, needed: bool) -> str:
    """The folder's secret, or else the one in `given`, or else a new one unless one is `needed`."""
    own = root / "private" / "secret"
    secret = own.read_text("utf-8").strip() if own.exists() else None
    if given:
        wanted = given.read_text("utf-8").strip()
        if secret not in (None, wanted):
            raise ValueError(f"{given} is not the secret in {own}. Leave out --secret.")
        secret = wanted
    if secret is None:
        if needed:
            raise ValueError(f"{own} is gone. Restore it from a backup.")
        return secrets.token_hex(32)
    if len(secret) < 16:
        raise ValueError(
            f"The secret in {given or own} could be guessed. Use 16 characters or more."
        )
    return secret


def keep_secret(root: Path, secret: str) -> None:
    """Put the secret where no other user can read it. A new folder is also kept out of Git."""
    if not root.exists():
        write(root / ".gitignore", "*\n")
    (root / "private").mkdir(mode=0o700, exist_ok=True)
    write(root / "private" / "secret", secret)


def sign(secret: str, *words: str) -> str:
    """A digest of `words` that only the holder of `secret` can work out."""
    return hmac.new(secret.encode(), "\0".join(words).encode(), "sha256").hexdigest()


def generator(secret: str, *words: str) -> np.random.Generator:
    """Random numbers that follow from the secret and `words` alone."""
    return np.random.default_rng(int(sign(secret, *words), 16))
