"""Carry a word's capitals over to its replacement."""

from rapidfuzz.distance import Levenshtein


def copy_case(original: str, replacement: str) -> str:
    """Give the lower-case ``replacement`` the capitals of ``original``."""
    lowered = original.lower()
    if lowered == replacement:
        return original
    if lowered == original:
        return replacement
    if original.isupper() and sum(map(str.isupper, original)) > 1:
        return replacement.upper()
    letters = list(replacement)
    if original[1:] != original[1:].lower() and len(lowered) == len(original):
        for tag, start, end, new_start, _ in Levenshtein.opcodes(lowered, replacement).as_list():
            for offset in range(end - start if tag in ("equal", "replace") else 0):
                if start + offset and original[start + offset].isupper():
                    letters[new_start + offset] = letters[new_start + offset].upper()
    if original[0] != original[0].lower():
        letters[0] = letters[0].title()
    return "".join(letters)
