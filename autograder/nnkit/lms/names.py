"""Comparing people's names and ids as different systems spell them."""

import re
import unicodedata
from functools import lru_cache


def words(name: str) -> tuple[str, ...]:
    return tuple(sorted(words_in_order(name)))


@lru_cache(maxsize=2**16)
def words_in_order(name: str) -> tuple[str, ...]:
    """A name without its case, accents or punctuation. Moodle closes up `R&D` to `RD`."""
    plain = "".join(
        c for c in unicodedata.normalize("NFKD", name.casefold()) if not unicodedata.combining(c)
    )
    # It escapes a group's name for HTML first, which leaves `amp;` where `&` was.
    closed_up = re.sub(r"(?:amp|lt|gt|quot|#0?39);|['’`&<>\"|:\\/]", "", plain)
    return tuple(re.findall(r"[^\W_]+", closed_up))


def key(identifier: str) -> str:
    """An id without its case or Brightspace's `#`."""
    return unicodedata.normalize("NFC", identifier).strip().lstrip("#").casefold()
