"""Learning a `Classifier` from a seed and an unlabelled sample of the pool, by self-training.

The constants were tuned on the dev languages of the mining benchmark.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from scipy import sparse

from relang._util.types import Bools, Floats, Ints
from relang.adapt.mining.classifier import OWN_GROUP, Classifier, familiarity, margins
from relang.adapt.mining.features import hashed_ngrams
from relang.adapt.mining.likeness import Profile, own_clusters
from relang.adapt.mining.naive_bayes import UNGROUPED, NaiveBayes, cluster, group_counts, line_counts
from relang.adapt.mining.svm import OTHER, OWN, UNLABELLED, Svm, cross_fitted_scores
from relang.errors import InputError
from relang.text import Tokenizer

#: A line with a margin above the first is labelled as the language's, and one below the second as another's.
_OWN_ABOVE = 0.5
_OTHER_BELOW = -0.3
#: Rounds for the labels to settle, once whole clusters have been relabelled.
_SETTLING_ROUNDS = 3
#: A line that is less familiar than this is a stray in its cluster.
_LEAST_FAMILIARITY = 0.7

#: A sample has sqrt(lines) / 4 clusters, up to this many, and of this size or more on average.
_MAX_CLUSTERS = 32
_CLUSTER_LINES = 250
#: The sixth of the sample that is most like the seed has up to four clusters of its own, of 100 lines or more.
_NEAR_SHARE = 1 / 6
_NEAR_CLUSTERS = 4
_NEAR_CLUSTER_LINES = 100

#: Where the seed's median margin is above this, the sample has too few close lines to hold the boundary in place.
_USUAL_SEED_MARGIN = 1.2
#: The lines found are doubted if this many of their words are further than this from the seed's.
_FOUND_WORDS = 400
_FOUND_DISTANCE = 0.6
_DOUBT_PER_DISTANCE = 2.0


def learn(
    seed: Sequence[str], sample: Sequence[str], tokenizer: Tokenizer | None, random: np.random.Generator
) -> Classifier:
    """Learn to tell the seed's language from the others in the sample."""
    text = [*seed, *sample]
    lines = _Lines.of(text, len(seed), tokenizer)

    # The seed against the whole sample shows which lines are close, and which of those not to count as others.
    labels = np.where(lines.in_seed, OWN, OTHER)
    svm_scores = cross_fitted_scores(lines.features, labels, random)
    clusters = _clusters(lines, svm_scores, random)
    labels[(labels == OTHER) & (svm_scores > _OTHER_BELOW)] = UNLABELLED
    last = _Round.of(lines, labels, clusters, svm_scores)
    last = _next_round(lines, clusters, last.next_labels(lines.in_seed), random)

    # A language that is common in the pool has clusters of its own, against which its lines cannot stand out.
    seed_profile = Profile.of(seed)
    is_familiar = last.familiarity > _LEAST_FAMILIARITY
    members: dict[int, list[str]] = defaultdict(list)
    for line in np.flatnonzero(is_familiar & (last.next_labels(lines.in_seed) == OTHER)).tolist():
        members[int(clusters[line])].append(text[line])
    own = own_clusters(seed_profile, members)
    surely_own = lines.in_seed | (np.isin(clusters, own) & is_familiar)
    for _ in range(_SETTLING_ROUNDS if own else 1):
        last = _next_round(lines, clusters, last.next_labels(surely_own), random)

    # A relative with few lines in the sample stands out as the language itself would, but its words give it away.
    found = last.margins > last.offset
    distance = seed_profile.distance(Profile.of(list(compress(text, found & ~lines.in_seed)), _FOUND_WORDS))
    return Classifier(
        tokenizer=tokenizer,
        features=lines.hashes,
        svm=Svm.trained(lines.features, last.labels, random),
        bayes_weights=last.bayes_weights,
        seed_score=last.seed_score,
        offset=last.offset + _DOUBT_PER_DISTANCE * max(distance - _FOUND_DISTANCE, 0),
        held_out=dict(zip(sample, last.margins[len(seed) :].tolist(), strict=True)),
    )


@dataclass(frozen=True)
class _Lines:
    """The seed's lines and then the sample's.

    Attributes
    ----------
    features, hashes
        Lines by the features of two or more lines, and the hashes of those. No other can help a line that is held out.
    sizes
        How many features each line has, of any kind.
    """

    features: sparse.csr_array
    hashes: Ints
    sizes: Ints
    in_seed: Bools

    @classmethod
    def of(cls, text: Sequence[str], seed_lines: int, tokenizer: Tokenizer | None) -> "_Lines":
        hashed = hashed_ngrams(text, tokenizer)
        if line_counts(hashed[:seed_lines]).max() < 2:
            raise InputError("the seed needs letters, on several lines: give about 300 sentences, one to a line")
        hashes = np.flatnonzero(line_counts(hashed) > 1)
        return cls(hashed[:, hashes], hashes, np.diff(hashed.indptr), np.arange(len(text)) < seed_lines)

    @property
    def seed_total(self) -> int:
        """The seed's count of features, to which naive Bayes scales every group."""
        return int(self.features.indptr[self.in_seed.sum()])


@dataclass(frozen=True)
class _Round:
    """The held-out margins that follow from one labelling, and what `Classifier` needs to give others."""

    labels: Ints
    margins: Floats
    familiarity: Floats
    offset: float
    bayes_weights: Floats
    seed_score: float

    @classmethod
    def of(cls, lines: _Lines, labels: Ints, clusters: Ints, svm_scores: Floats) -> "_Round":
        groups = np.select([labels == OWN, labels == OTHER], [OWN_GROUP, clusters], UNGROUPED)
        bayes = NaiveBayes.of_counts(group_counts(lines.features, groups, clusters.max() + 1), lines.seed_total)
        bayes_scores = bayes.scores(lines.features, groups)
        seed_score = float(bayes_scores[lines.in_seed, OWN_GROUP].sum() / lines.sizes[lines.in_seed].sum())
        found = margins(svm_scores, bayes_scores, lines.sizes, seed_score)
        offset = max(float(np.median(found[lines.in_seed])) - _USUAL_SEED_MARGIN, 0)
        how_familiar = familiarity(bayes_scores, lines.sizes, seed_score)
        return cls(labels, found, how_familiar, offset, bayes.weights, seed_score)

    def next_labels(self, surely_own: Bools) -> Ints:
        return np.where(surely_own, OWN, _labels(self.margins - self.offset))


def _next_round(lines: _Lines, clusters: Ints, labels: Ints, random: np.random.Generator) -> _Round:
    return _Round.of(lines, labels, clusters, cross_fitted_scores(lines.features, labels, random))


def _labels(line_margins: Floats) -> Ints:
    return np.select([line_margins > _OWN_ABOVE, line_margins < _OTHER_BELOW], [OWN, OTHER], UNLABELLED)


def _clusters(lines: _Lines, svm_scores: Floats, random: np.random.Generator) -> Ints:
    """The group of each line: ``OWN_GROUP`` for the seed's, and a cluster for the sample's."""
    groups = np.full(len(svm_scores), OWN_GROUP)
    sample = np.flatnonzero(~lines.in_seed)
    count = math.ceil(min(math.sqrt(len(sample)) / 4, len(sample) / _CLUSTER_LINES, _MAX_CLUSTERS))
    groups[sample] = OWN_GROUP + 1 + cluster(lines.features[sample], count, lines.seed_total, random)
    near = sample[np.argsort(-svm_scores[sample], kind="stable")[: int(_NEAR_SHARE * len(sample))]]
    if near_count := min(_NEAR_CLUSTERS, len(near) // _NEAR_CLUSTER_LINES):
        groups[near] = groups.max() + 1 + cluster(lines.features[near], near_count, lines.seed_total, random)
    return groups
