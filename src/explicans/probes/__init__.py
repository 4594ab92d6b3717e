"""Operations on the latent space of any `Encoder` or `Codec`. These names are public, and need no torch."""

from explicans.probes.arithmetic import Combination, analogy, combine
from explicans.probes.arithmetic_consistency import Consistency, Group, consistency, topic_consistency
from explicans.probes.corpus import EncodedCorpus, encode_corpus
from explicans.probes.inference.steps import Inference, Transfer, infer
from explicans.probes.interpolation import Interpolation, interpolate
from explicans.probes.neighbours import Neighbour, nearest
from explicans.probes.path_scores import interpolation_scores, steering_scores
from explicans.probes.protocols import Codec, Encoder, Tagger
from explicans.probes.separation import Node, Separation, separability
from explicans.probes.steering import Path, Step, steer
from explicans.probes.steering_plan import Move
from explicans.probes.topic_model import Topics, topics
from explicans.probes.traversal import Point, Traversal, traverse
from explicans.probes.word_diff import changed_words

__all__ = [
    "Codec",
    "Combination",
    "Consistency",
    "EncodedCorpus",
    "Encoder",
    "Group",
    "Inference",
    "Interpolation",
    "Move",
    "Neighbour",
    "Node",
    "Path",
    "Point",
    "Separation",
    "Step",
    "Tagger",
    "Topics",
    "Transfer",
    "Traversal",
    "analogy",
    "changed_words",
    "combine",
    "consistency",
    "encode_corpus",
    "infer",
    "interpolate",
    "interpolation_scores",
    "nearest",
    "separability",
    "steer",
    "steering_scores",
    "topic_consistency",
    "topics",
    "traverse",
]
