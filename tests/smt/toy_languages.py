"""A made-up source language, a target that puts adjectives after nouns, and a relative that spells it differently."""

import random

from relang import Parallel

NOUNS = {
    "house": "casa", "door": "porta", "table": "mesa", "road": "estrada", "stone": "pedra", "cloud": "nube",
    "letter": "carta", "tower": "torre", "bridge": "ponte", "star": "estrela",
}  # fmt: skip
#: Nouns that only the relative's corpus holds.
RARE_NOUNS = {"window": "xanela", "church": "igrexa", "box": "caixa", "cherry": "cereixa"}
ADJECTIVES = {"red": "vermella", "old": "vella", "white": "branca", "small": "pequena", "new": "nova"}
VERBS = {"hides": "agocha", "touches": "toca", "follows": "segue", "has": "ten"}


def sentence_pairs(count, seed, nouns=NOUNS):
    rng = random.Random(seed)

    def noun_phrase():
        noun, adjective = rng.choice(list(nouns)), rng.choice(list(ADJECTIVES))
        number = str(rng.randrange(2, 3000))
        return rng.choice(
            [
                (f"the {noun}", f"a {nouns[noun]}"),
                (f"the {adjective} {noun}", f"a {nouns[noun]} {ADJECTIVES[adjective]}"),
                (f"the {noun} of Lugo", f"a {nouns[noun]} de Lugo"),
                (f"the {noun} ({number})", f"a {nouns[noun]} ({number})"),
            ]
        )

    pairs = []
    for _ in range(count):
        first, verb, second = noun_phrase(), rng.choice(list(VERBS)), noun_phrase()
        source, target = f"{first[0]} {verb} {second[0]}", f"{first[1]} {VERBS[verb]} {second[1]}"
        source, target = source[0].upper() + source[1:], target[0].upper() + target[1:]
        pairs.append((f"“{source}!”", f"«{target}!»") if rng.random() < 0.2 else (f"{source}.", f"{target}."))
    return pairs


def parallel(count, seed, nouns=NOUNS):
    return Parallel(*zip(*sentence_pairs(count, seed, nouns), strict=True))


def relative(count, seed):
    """The target language with j for x and lh for ll, and with the rare nouns."""
    pairs = sentence_pairs(count, seed, NOUNS | RARE_NOUNS)
    return Parallel([s for s, _ in pairs], [t.replace("x", "j").replace("ll", "lh") for _, t in pairs])
