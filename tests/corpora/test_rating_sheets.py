import pytest

from explicans.corpora.rating_sheets import read_sheet


@pytest.mark.parametrize("rating", ["0.5", "0,5", "50%", "1 of 2", "5.00E-01"])
def test_each_way_of_writing_a_half(tmp_path, rating):
    path = tmp_path / "sheet.csv"
    path.write_text(f"premise;hypothesis;gold_label;label;explanation;rating\na;b;0;0;c;{rating}\n")
    assert [rated.rating for rated in read_sheet(path)] == [0.5]
