"""A sentence's main clause as words that can be changed, with its verb group kept in order.

The group is a chain of auxiliaries and then the verb. The first is finite, and each sets the next one's form.
The first auxiliary, or else "be", is the operator, which "not" follows.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise, takewhile

from explicans.realize.inflection import verb_form
from explicans.realize.nominals import Node, Person, nodes_of, person_of, texts, under
from explicans.syntax.lexicon import lemma, listed
from explicans.syntax.parse import FINITE, SUBJECTS, Parse
from explicans.text.function_words import BEFORE_NT, MODALS, in_full
from explicans.text.records import Sentence

NEGATION, MODAL = "ARGM-NEG", "ARGM-MOD"


def is_core(role: str) -> bool:
    return role.startswith("ARG") and not role.startswith("ARGM")


class MainClause:
    """Change `nodes`, `chain`, a `lemma`, `past` or `person`, and then call `conjugate`."""

    def __init__(self, sentence: Sentence, parse: Parse) -> None:
        self.nodes = nodes_of(parse, sentence.roles)
        self.verb = self.span("V")[0]
        if not self.verb.xpos.startswith("VB"):  # in a faulty sentence the parser may see a noun
            self.verb.lemma = lemma(self.verb.text, "V")
        self.top = self.verb.head if self.verb.head and self.verb.relation in ("cop", "aux") else self.verb
        self.chain, outer = self._read_chain(self.verb, self.top)
        self.subject, self.existential = self._read_subject(outer)
        first = self.chain[0]
        self.inverted = (
            bool(self.subject) and not self.existential and self.at(first) < self.at(self.subject[0])
        )
        if first.text.endswith("ing") and not first.lemma.endswith("ing"):  # the parser expects sound text
            first.xpos = "VBG"
        self.finite = first.xpos in FINITE or (first.text == first.lemma and first.text != "to")
        self.past, self.person = first.xpos == "VBD", self._read_person()
        self.sharing, self.others = self._read_coordinated(outer)
        self._emphatic = first.lemma == "do" and len(self.chain) > 1 and not self.span(NEGATION)
        self._operator, self._host = self.operator, self._before(first)

    @property
    def auxiliaries(self) -> list[Node]:
        return self.chain[:-1]

    @property
    def operator(self) -> Node | None:
        first = self.chain[0]
        helps = len(self.chain) > 1 and first.lemma != "get" and self.chain[1].text != "to"
        return first if helps or first.lemma == "be" or first.xpos == "MD" else None

    @property
    def passive(self) -> bool:
        return any(own.lemma in ("be", "get") and own.governs == "VBN" for own in self.auxiliaries[-1:])

    def sentence(self) -> Sentence:
        return Sentence(texts(self.nodes), [node.role for node in self.nodes])

    def at(self, node: Node) -> int:
        return self.nodes.index(node)

    def span(self, role: str) -> list[Node]:
        """The role's first run of words."""
        return next(
            (list(run) for own, run in groupby(self.nodes, lambda node: node.role) if own == role), []
        )

    def after_verb(self) -> int:
        """Where an object goes."""
        shared = [node for node in self.sharing[:1] if self.at(node) == self.at(self.verb) + 2]
        at = max(map(self.at, [*self.span("V"), *shared])) + 1
        return at + len(list(takewhile(lambda node: node.role == NEGATION, self.nodes[at:])))

    def arguments(self) -> list[list[Node]]:
        """Those after the verb."""
        later = (node for node in self.nodes[self.after_verb() :] if is_core(node.role))
        return [list(run) for _, run in groupby(later, lambda node: node.role)]

    def complement(self) -> list[Node]:
        return next(iter(self.arguments()), [])

    def insert(self, at: int, nodes: Sequence[Node]) -> None:
        self.nodes[at:at] = nodes

    def drop(self, nodes: Sequence[Node]) -> None:
        self.nodes, self.chain = (
            [node for node in own if node not in nodes] for own in (self.nodes, self.chain)
        )

    def swap(self, old: Sequence[Node], new: Sequence[Node]) -> None:
        at = self.at(old[0])
        self.drop(old)
        self.insert(at, new)

    def add_auxiliaries(self, auxiliaries: Sequence[Node], place: int) -> None:
        """Before the chain's link `place`."""
        self.insert(self.at(self.chain[place]), auxiliaries)
        self.chain[place:place] = auxiliaries

    def add_adverbs(self, words: Sequence[Node]) -> None:
        """Among those beside the operator: "also" goes first, then a negation, and then the rest."""
        middle = [*self._middle(), *words]
        self.insert(self.at(self.chain[0]), words)
        at = len(list(takewhile(lambda node: node.text in listed("outer_adverbs"), middle[: -len(words)])))
        is_early = words[0].role == NEGATION or words[0].text in listed("outer_adverbs")
        self._arrange([*middle[:at], *words, *middle[at : -len(words)]] if is_early else middle)

    def conjugate(self) -> None:
        """Gives or takes "do", puts "not" and adverbs by the operator, and inflects every verb."""
        middle = self._middle()
        self.drop(does := [node for node in self.auxiliaries if node.lemma == "do"])
        able = self.operator and (self.subject or self.operator is not self.verb)
        denied = any(in_full(node.text) == "not" for node in middle)
        if not able and self.finite and (denied or self.inverted or self._emphatic):
            self.add_auxiliaries(does[:1] or [Node("do", "O", "do")], 0)
        if self.operator is not self._operator or does:
            self._arrange(middle)
        forms = [
            "finite" if self.finite else self.chain[0].xpos,
            *(node.governs for node in self.auxiliaries),
        ]
        for node, form in [
            *zip(self.chain, forms, strict=True),
            *((node, forms[-1]) for node in self.sharing),
        ]:
            self._inflect(node, form)
        for node in self.others:
            self._inflect(node, "finite")
        for before, node in pairwise(self.nodes):
            if node.text == "n't" and node.role == NEGATION:
                if before is not self.operator or before.text in ("am", "may", "might") or "'" in before.text:
                    node.text = "not"
                else:
                    before.text = BEFORE_NT.get(before.text, before.text)

    def _middle(self) -> list[Node]:
        """The negation, and the adverbs in and around the verb group."""

        def is_middle(node: Node) -> bool:
            return node.role == NEGATION or (node.upos == "ADV" and node.role[:4] in ("ARGM", "O"))

        start, end = self.at(self.chain[0]), self.at(self.verb)
        before = takewhile(
            is_middle, reversed(self.nodes[:start]) if self.subject and not self.inverted else ()
        )
        after = takewhile(
            lambda node: is_middle(node) and node.text in listed("outer_adverbs", "inner_adverbs"),
            self.nodes[self.after_verb() :] if self._operator is self.verb else (),
        )
        return sorted(
            {*before, *filter(is_middle, self.nodes[start:end]), *after, *self.span(NEGATION)}, key=self.at
        )

    def _arrange(self, middle: Sequence[Node]) -> None:
        self.drop(middle)
        self._operator = operator = self.operator
        if operator is None:
            self.insert(self.at(self.chain[0]), middle)
            return
        if self.inverted:
            self.nodes.remove(operator)
            self.insert(self.at(self.subject[0]), [operator])
        outer = list(takewhile(lambda node: node.role != NEGATION, middle))
        outer = outer if operator.lemma == "do" and len(outer) < len(middle) and not self.inverted else []
        self.insert(self.at(self.subject[-1] if self.inverted else operator) + 1, middle[len(outer) :])
        self.insert(self.at(operator), outer)

    def _inflect(self, node: Node, form: str) -> None:
        if node.xpos in ("MD", "TO") or not (form == "finite" or form.startswith("VB")):
            word = node.lemma if node.xpos == "MD" else node.text
        elif form != "finite":
            word = verb_form(node.lemma, form, like=node.text)
        elif node.lemma == "be" and self.person == "first" and not self.past:
            word = "am"
        else:
            is_command = not self.subject and self.person != "singular"
            tag = (
                "VBD" if self.past else "VB" if is_command else "VBZ" if self.person == "singular" else "VBP"
            )
            word = verb_form(node.lemma, tag, self.person == "plural", like=node.text)
        means = {"'s": ("is", "has"), "'d": ("would", "had")}.get(node.text, (in_full(node.text),))
        if not (node.text.startswith("'") and word in means and self._before(node) is self._host):
            node.text = word

    def _before(self, node: Node) -> Node | None:
        return self.nodes[at - 1] if (at := self.at(node)) else None

    def _read_chain(self, verb: Node, top: Node) -> tuple[list[Node], Node]:
        """With the word that the subject hangs from. "Has to" and "is going to" lead on to the verb."""
        earlier = self.nodes[: self.at(verb)]
        chain = [node for node in under(top, earlier, "aux", "cop", "mark") if node.upos in ("AUX", "PART")]
        chain = [*(node for node in chain if not is_core(node.role)), verb]
        for node, after in pairwise(chain):
            if in_full(node.text) in MODALS:
                node.lemma, node.xpos = in_full(node.text), "MD"
            elif node.lemma in ("be", "get", "have"):
                if node.text == "'s" and after.xpos == "VBN" and under(after, self.nodes, "obj"):
                    node.lemma = "have"
                node.governs = "VBG" if node.lemma == "be" and after.text.endswith("ing") else "VBN"
        if (
            top.relation == "xcomp"
            and top.head in earlier
            and top.head.role in ("O", MODAL)
            and top.head.upos == "VERB"
        ):
            outer, top = self._read_chain(top.head, top.head)
            return outer + chain, top
        return chain, top

    def _read_subject(self, top: Node) -> tuple[list[Node], bool]:
        """All the words of its role, and whether "there" stands in its place."""
        owner = (
            top.head if top.relation == "conj" and top.head and not under(top, self.nodes, *SUBJECTS) else top
        )
        found = under(owner, self.nodes, *SUBJECTS)
        existential = "there" in texts(found)
        earlier = [node for node in self.nodes[: self.at(self.chain[0])] if is_core(node.role)]
        for node in [*(node for node in found if node.text != "there"), *earlier[-1:]]:
            if is_core(node.role):
                runs = (list(run) for _, run in groupby(self.nodes, lambda own: own.role))
                return next(run for run in runs if node in run), existential
            if node.text == "it":
                return [node], False
        return [], existential

    def _read_person(self) -> Person:
        """The verb shows it more surely than the subject does, where it shows it at all."""
        first = self.chain[0]
        person = (person_of(self.subject) or "singular") if self.subject else "plural"
        if person == "first" or first.xpos not in ("VBZ", "VBP"):
            return "plural" if first.text == "were" else person
        return "singular" if first.xpos == "VBZ" or texts(self.subject[:1]) in (["a"], ["an"]) else "plural"

    def _read_coordinated(self, top: Node) -> tuple[list[Node], list[Node]]:
        """Further verbs of the same subject: those that share the auxiliaries, and those that are finite."""
        first = (
            top.head if top.relation == "conj" and top.head and not under(top, self.nodes, *SUBJECTS) else top
        )
        joined = [
            first,
            *under(first, self.nodes, "conj"),
            *under(self.top, self.nodes, "conj") * (top is not self.top),
        ]
        sharing, others = list[Node](), list[Node]()
        for own in (own for own in joined if own is not top and not is_core(own.role)):
            verb = (*under(own, self.nodes, "aux", "cop"), own)[0]
            if verb.xpos.startswith("VB") and (own is first or not under(own, self.nodes, *SUBJECTS)):
                follows = self.at(verb) - self.at(self.verb)
                if follows == 2 or (follows > 0 and self.auxiliaries and verb.xpos == self.verb.xpos):
                    sharing.append(verb)
                elif verb.xpos in (*FINITE, "VB") and self.past == (verb.xpos == "VBD"):
                    others.append(verb)
        return sharing, others
