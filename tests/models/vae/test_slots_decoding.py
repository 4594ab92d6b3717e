import pytest
import torch
import torch.nn.functional as F

from explicans import SentenceVAE
from explicans.corpora.sentences import read_sentences
from explicans.models import unwrap
from explicans.models.vae import slots_decoder
from explicans.models.vae.binding import Binding, Places, Unbinding
from explicans.models.vae.vocabulary import END
from explicans.nn.decoding import Search, decode
from explicans.text.records import Sentence


def test_unbinding_a_place_at_a_time_equals_unbinding_all_at_once():
    torch.manual_seed(0)
    binding, blocks = Binding(3, 16, 0.8), torch.randint(3, (4, 40))  # blocks grow past half of their width
    positions = F.one_hot(blocks).cumsum(1).gather(2, blocks[..., None])[..., 0] - 1
    z, codes = torch.randn(4, 3, 16), F.normalize(torch.randn(4, 40, 16), dim=-1)
    expected, rows = binding.unbind(z, codes, Places(blocks, positions)), torch.arange(4)
    unbinding = Unbinding(binding, z.flatten(1))
    for step in range(40):
        torch.testing.assert_close(
            unbinding.next(blocks[rows, step]), expected[rows, step], atol=1e-4, rtol=0
        )
        if step == 9:
            rows = torch.tensor([3, 0, 0])
            unbinding.reorder(rows)
        unbinding.remove(codes[rows, step])


@pytest.mark.parametrize("commonest", [3, 1_024])
def test_greedy_search_writes_what_scoring_every_word_writes(toy_vae, toy_sentences, monkeypatch, commonest):
    monkeypatch.setattr(slots_decoder, "_COMMONEST", commonest)
    monkeypatch.setattr(slots_decoder, "_WIDE_ROWS", 5)
    vae = SentenceVAE.load(toy_vae("slots"), device="cpu")
    unseen = Sentence(["sun", "melts", "ice"], ["ARG0", "V", "ARG1"])
    z = torch.from_numpy(vae.encode([unseen, *(entry.sentence for entry in read_sentences(toy_sentences))]))
    z, search = torch.cat([z, z.lerp(z.roll(1, 0), 0.4), unwrap(vae).draw(8, 0)]), Search(max_tokens=24)
    with torch.no_grad():
        assert decode(unwrap(vae).network.greedy_stepper(z), END, search) == decode(
            unwrap(vae).network.stepper(z), END, search
        )
