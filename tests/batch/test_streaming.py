import pytest

from explicans import InputError
from explicans.batch.items import Item, output_rows
from explicans.batch.streaming import Job, stream
from explicans.io.tables import BadRow


def numbers(count, unreadable=()):
    for number in range(count):
        cells, place = {"id": number}, f"in.csv, row {number}"
        yield (
            BadRow(cells, InputError(f"{place} is cut"))
            if number in unreadable
            else Item(number, {}, cells, place)
        )


class Negating:
    """As a model does, it checks all of its input before any work."""

    def __init__(self, refused=()):
        self.refused, self.calls, self.worked = set(refused), 0, []

    def __call__(self, values):
        self.calls += 1
        if self.refused & set(values):
            raise InputError("too long")
        self.worked += values
        return [-value for value in values]


def outcome(one):
    return str(one.error) if isinstance(one, BadRow) else one[1]


@pytest.mark.parametrize("bad", range(7))
@pytest.mark.parametrize("finder", ["reader", "model"])
def test_all_before_a_bad_row_comes_out_and_nothing_after_it_is_worked_on(bad, finder):
    items, run = (numbers(7, [bad]), Negating()) if finder == "reader" else (numbers(7), Negating([bad]))
    found = []
    with (
        pytest.raises(InputError, match=f"in.csv, row {bad}.*--keep-going"),
        stream(items, Job(run, 4)) as results,
    ):
        found.extend(map(outcome, results))
    assert (found, run.worked) == ([-number for number in range(bad)], list(range(bad)))


def test_keep_going_gives_every_row_in_its_place():
    with stream(numbers(9, [0, 4, 5, 6, 7]), Job(Negating([1, 3]), 4), keep_going=True) as results:
        assert list(map(outcome, results)) == [
            "in.csv, row 0 is cut",
            "in.csv, row 1: too long",
            -2,
            "in.csv, row 3: too long",
            *(f"in.csv, row {number} is cut" for number in range(4, 8)),
            -8,
        ]


def test_one_bad_row_among_50_000_costs_no_repeated_work():
    run = Negating([31_000])
    with stream(numbers(50_000), Job(run, 1_024), keep_going=True) as results:
        assert sum(isinstance(one, BadRow) for one in results) == 1
    assert run.worked == [number for number in range(50_000) if number != 31_000]
    assert run.calls == 49 + 2 * 10 + 1  # the chunks, both halves at each of ten levels, and the options


def test_a_fault_of_the_options_is_not_put_down_to_the_rows():
    def run(_):
        raise InputError("the route is unknown")

    with (
        pytest.raises(InputError, match=r"^the route is unknown$"),
        stream(numbers(9), Job(run, 4), keep_going=True) as results,
    ):
        next(results)


@pytest.mark.parametrize(("keep_going", "resumed_from"), [(True, 8), (False, 4)])
def test_a_stopped_job_resumes_with_keep_going(tmp_path, keep_going, resumed_from):
    def stopping(items):
        yield from items
        raise KeyboardInterrupt

    output, run, told = tmp_path / "out.csv", Negating([5]), []
    job = Job(run, 4, lambda: "settings")
    with (
        pytest.raises(KeyboardInterrupt if keep_going else InputError),
        stream(stopping(numbers(8, [7])), job, output, keep_going) as results,
    ):
        list(results)
    run.worked.clear()
    with stream(numbers(10, [7]), job, output, True, told.append) as results:
        found = list(map(outcome, results))
    assert found == [0, -1, -2, -3, -4, "in.csv, row 5: too long", -6, "in.csv, row 7 is cut", -8, -9]
    assert run.worked == [number for number in range(resumed_from, 10) if number not in (5, 7)]
    assert (told, list(tmp_path.iterdir())) == ([tmp_path / ".out.csv.progress"], [])


def test_a_bad_rows_own_columns_do_not_pass_for_results():
    cells = {"label": "gold", "error": "mine"}
    bad, own = BadRow(cells, InputError("cut")), {"input_label": "gold", "input_error": "mine"}
    rows = output_rows(iter([bad, (Item(0, {}, cells), "said"), bad]), lambda label: [{"label": label}], True)
    marked = own | {"label": None, "error": "cut"}
    assert list(rows) == [marked, own | {"label": "said", "error": None}, marked]
    assert list(output_rows(iter([bad]), iter, True)) == [
        {"label": "gold", "input_error": "mine", "error": "cut"}
    ]
