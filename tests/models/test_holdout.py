import pytest

from explicans import ExplicansWarning, InputError
from explicans.models.holdout import hold_out, read_pair_data
from explicans.models.model import DataOptions


def test_no_premise_is_on_both_sides(tmp_path):
    rows = [f"premise {row // 3},hypothesis {row},neutral,it may be" for row in range(1_200)]
    (tmp_path / "mine.csv").write_text("\n".join(["premise,hypothesis,label,explanation", *rows]))
    data = read_pair_data(DataOptions([tmp_path / "mine.csv"]))
    assert len(data.train) + len(data.dev) == 1_200
    assert 30 <= len(data.dev) <= 90
    assert not {pair.premise for pair in data.train} & {pair.premise for pair in data.dev}
    with pytest.raises(InputError, match="has no table with 'train' in its name"):
        read_pair_data(DataOptions([tmp_path]))


def test_a_folders_test_file_is_not_read(toy_pairs):
    assert [file.name for file in read_pair_data(DataOptions([toy_pairs])).files] == ["train.csv", "dev.csv"]


def test_too_few_rows_draw_a_warning():
    with pytest.warns(ExplicansWarning, match="dev figures are measured on the training rows"):
        train, dev = hold_out(["a", "b"], str)
    assert sorted(train) == sorted(dev) == ["a", "b"]
