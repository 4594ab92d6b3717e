import numpy as np
import pytest

from explicans import InputError
from explicans.corpora.meaning import analogies, passives, read_rated
from explicans.metrics.ranking import spearman
from explicans.studies.evaluation import Settings
from explicans.studies.latent_meaning import _nearness
from explicans.syntax.lexical_overlap import lemmas


class FirstNoun:
    """A sentence's vector names its agent: the first content word, or in a passive the one after "by"."""

    def encode(self, texts):
        agents = [text.rpartition(" by ")[2].removeprefix("the ").split()[0] for text in texts]
        return np.array([[agent == other for other in sorted(set(agents))] for agent in agents], float)


def test_spearman_against_a_worked_value():
    # Ranks 1 to 5 against 2, 1, 4, 3, 5: 1 - 6 * 4 / (5 * 24).
    score = spearman(np.array([0.1, 0.2, 0.7, 5, 9]), np.array([2, 1, 4, 3, 5.0]), "test")
    assert score.value == pytest.approx(0.8)
    assert spearman(np.ones(3), np.arange(3.0), "test").value == 0


def test_the_built_in_sets_are_whole_and_no_word_gives_a_passive_away():
    assert len({*map(tuple, passives())}) == len({*map(tuple, analogies())}) == 100
    assert all(sorted(own.split()) == sorted(swapped.split()) for own, _, swapped in passives())
    assert all(len({*row}) == 4 and lemmas(row[2]) & lemmas(row[3]) for row in analogies())


def test_a_code_of_the_agent_finds_every_passive_and_agrees_with_ratings_of_it(tmp_path):
    rated = tmp_path / "rated.csv"
    rated.write_text("sentence_A;sentence_B;Relatedness_Score\ncats run;cats sit;5\ncats run;owls fly;1\n")
    scores = _nearness(FirstNoun(), Settings([], relatedness=rated))
    assert (scores["passive_is_nearer"].value, scores["relatedness"].value) == (1, 1)


@pytest.mark.parametrize(("last", "message"), [("high", "row 3.*'high' is not a number"), ("5", "differ in")])
def test_bad_ratings_are_named(tmp_path, last, message):
    (path := tmp_path / "rated.csv").write_text(f"first,second,score\na cat,a dog,5\na cow,an owl,{last}\n")
    with pytest.raises(InputError, match=message):
        read_rated(path)
