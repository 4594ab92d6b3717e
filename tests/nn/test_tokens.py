import math

import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from explicans.nn.tokens import Tokens, in_batches, masked_mean, pad, surprisal


def test_padding_takes_no_part_in_sums_or_means():
    ids, mask = pad([[1, 2, 6], [4]], value=9)
    assert ids.tolist() == [[1, 2, 6], [4, 9, 9]]
    uniform = surprisal(torch.zeros(4, 10), Tokens(ids, mask))
    torch.testing.assert_close(uniform, math.log(10) * torch.tensor([3.0, 1.0]))
    assert masked_mean(ids[..., None].to(torch.float32), mask).tolist() == [[3], [4]]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 30), max_size=30), st.integers(1, 60))
def test_batches_keep_to_the_budget_and_results_to_input_order(lengths, budget):
    def run(batch):
        assert len(batch) == 1 or len(batch) * max(lengths[index] for index in batch) <= budget
        return batch

    assert in_batches(lengths, budget, run) == list(range(len(lengths)))
