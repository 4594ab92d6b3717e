from collections.abc import Iterable, Mapping
from functools import partial

from explicans.batch.progress import tracked
from explicans.corpora.steps import given_chain, given_solved, given_steps
from explicans.models.concluder.base_method import Fixed
from explicans.models.concluder.pipeline import ConcluderPipeline
from explicans.models.concluder.recipe import ConcluderRecipe
from explicans.models.model import Model
from explicans.text.conclusions import Conclusion, SolvedLike, StepLike
from explicans.text.errors import InputError, quoted
from explicans.text.limits import MAX_SENTENCE_TOKENS, check_tokens, checked_text
from explicans.text.result_base import Results
from explicans.text.roles import parse_role
from explicans.text.words import plain_words, split_words

_CHUNK = 16  # steps between reports of progress


class Concluder(Model[ConcluderPipeline]):
    """From two to five premises, in any order, to what follows: in lower case, with no full stop."""

    _kind, _default = "concluder", "text"
    _schema, _new_pipeline = ConcluderRecipe, ConcluderPipeline

    @property
    def shows_parts(self) -> bool:
        """Whether it puts its conclusions together from `parts`, and so takes `fixed` roles."""
        return self._pipeline.recipe.infer or self._pipeline.recipe.pointer is not None

    def conclude(self, steps: StepLike | Iterable[StepLike]) -> list[str]:
        """The best draft for each list of premises. `derive` also says whether it follows.

        Args:
            steps: each two to five premises.

        >>> Concluder.load().conclude(["A heron is a kind of bird.", "A bird has hollow bones."])
        ['a heron has hollow bones']
        """
        verdicts = tracked(
            "concluding", partial(self._pipeline.verdicts, fixed={}), given_steps(steps), _CHUNK
        )
        return [verdict.draft.text for verdict in verdicts]

    def verify(self, steps: SolvedLike | Iterable[SolvedLike]) -> list[float]:
        """For each step, the probability that its conclusion follows and needs every premise.

        Args:
            steps: each one to five premises, and a conclusion.

        >>> Concluder.load().verify((["If it rains, we stay.", "We stay."], "It rains."))[0] > 0.5
        False
        """
        return [
            own.chance for own in tracked("verifying", self._pipeline.verify, given_solved(steps), _CHUNK)
        ]

    def derive(
        self, steps: StepLike | Iterable[StepLike], fixed: Mapping[str, str] | None = None
    ) -> list[Conclusion]:
        """Each conclusion with whether it follows, why not, and where its parts came from.

        Args:
            steps: as for `conclude`.
            fixed: the text that roles of the conclusion must have, as in {"ARG1": "fresh water"}.

        >>> (conclusion,) = Concluder.load().derive(["Owls hunt.", "Tea is hot.", "Hoot is an owl."])
        >>> conclusion.text, conclusion.rule, conclusion.unused
        ('hoot hunts', 'abstraction', (1,))
        """
        given, roles, own = given_steps(steps), self._fixed(fixed), self._pipeline
        return tracked(
            "concluding", lambda some: own.conclusions(some, own.verdicts(some, roles)), given, _CHUNK
        )

    def chain(self, steps: Mapping[str, StepLike] | Iterable[StepLike]) -> list[Conclusion]:
        """Each step's conclusion in turn.

        Args:
            steps: a list, in which the premise "@1" is the first step's conclusion, or a mapping, for "@key".

        >>> steps = [["A wren is a bird.", "A bird is an animal."], ["@1", "An animal needs food."]]
        >>> Concluder.load().chain(steps)[-1].text
        'a wren needs food'
        """
        return Results(self._pipeline.chains([given_chain(steps)])[0])

    def _fixed(self, fixed: Mapping[str, str] | None) -> Fixed:
        if fixed is not None and not isinstance(fixed, Mapping):
            raise InputError("fixed roles must be a mapping, as in {'ARG1': 'fresh water'}")
        if not fixed:
            return {}
        if not self.shows_parts:
            raise InputError("this concluder cannot fix a role; the one named latent can")
        spans: dict[str, list[str]] = {}
        for name, text in fixed.items():
            role = parse_role(name)
            if role == "O":
                raise InputError("O marks the words that have no role, so it cannot be fixed")
            if role in spans:
                raise InputError(f"the role {quoted(role)} is fixed twice")
            spans[role] = plain_words(split_words(checked_text(text, f"the text for {role}")))
        pieces = self._pipeline.method.vae.network.vocabulary.ids(
            word for words in spans.values() for word in words
        )
        check_tokens(len(pieces), "the text of the fixed roles", MAX_SENTENCE_TOKENS // 2)
        return dict(sorted(spans.items()))
