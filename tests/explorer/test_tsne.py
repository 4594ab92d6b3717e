import numpy as np
import pytest

from explicans.explorer.tsne import block_scales, label_position, lay_out, place, plane
from explicans.explorer.views.steer import pruned
from explicans.probes import Node


@pytest.mark.parametrize("each", [4, 20])
def test_codes_that_point_one_way_lie_together(each):
    random, groups = np.random.default_rng(0), np.repeat([0, 1, 2], each)
    codes = (np.eye(8)[groups] + 0.03 * random.normal(size=(len(groups), 8))) * random.uniform(
        1, 9, (len(groups), 1)
    )
    points = lay_out(codes.astype(np.float32))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    assert (groups[distances.argsort(1)[:, 1]] == groups).all()
    assert np.abs(points).max() == pytest.approx(1)


def test_the_layout_reports_its_steps_and_can_be_stopped_at_one():
    steps = []

    def report(step, total):
        steps.append((step, total))
        if step == 2:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        lay_out(np.random.default_rng(0).normal(size=(40, 4)).astype(np.float32), report)
    assert steps == [(0, 500), (1, 500), (2, 500)]


def test_codes_with_no_spread_share_the_centre():
    assert not lay_out(np.ones((40, 3), np.float32)).any()
    assert lay_out(np.float32([[1], [-1]])).shape == (2, 2)


def test_a_new_code_lands_among_its_closest_and_not_between_islands():
    points = np.array([[0.0, 0], [0.1, 0], [1, 1]])
    # The weights are 1 / 0.1 ** 2 and 1 / 0.2 ** 2, or 4 to 1. The third point is on another island.
    assert place(np.float32([[0.9, 0.8, 0.85]]), points)[0] == pytest.approx([0.02, 0], abs=1e-6)


def test_a_label_goes_where_its_group_is_at_home_or_nowhere():
    island = np.array([[0, 0], [0.02, 0], [0.04, 0]])
    group = np.r_[island, island + 1, [[1, 1.01]]]
    assert label_position(group, group) == pytest.approx([1.015, 1.0025])
    crowded = np.r_[group, np.ones((20, 2))]
    assert label_position(group, crowded) == pytest.approx([0.02, 0])
    assert label_position(island + 1, crowded) is None


def test_blocks_are_brought_to_one_variance():
    codes, blocks = np.float32([[3, 4, 2], [-3, -4, -2]]), {"ARG1": slice(0, 2), "V": slice(2, 3)}
    assert block_scales(codes, blocks) == pytest.approx([1 / 5, 1 / 5, 1 / 2])
    assert block_scales(codes, {}).tolist() == [1, 1, 1]


def test_the_plane_keeps_a_straight_track_straight():
    codes = np.float32([[0, 0, 0], [0, 0, 4], [2, 0, 0], [2, 0, 4]])
    points, track = plane(codes, np.float32([5, 0, 0]), np.float32([[0, 7, 0], [0.5, 7, 1], [2, 7, 4]]))
    assert points[:, 0] == pytest.approx([-1, -1, 1, 1])
    assert track * [1, points[1, 1]] == pytest.approx(np.array([[-1, -1], [-0.5, -0.5], [1, 1]]))


def test_a_tree_keeps_the_walk_its_ancestors_and_their_other_children():
    tree = [
        Node((9, 9), 0, 0.5, 1, 4),
        Node((4, 2), 1, 1.5, 2, 3),
        Node((4, 0)),
        Node((0, 2)),
        Node((5, 7), 2, 2.5, 5, 6),
        Node((5, 0)),
        Node((0, 7)),
    ]
    rows = pruned(tree, [5, 4, 6])
    assert [(row["depth"], row["counts"], row["walked"], row["ends"]) for row in rows] == [
        (0, (9, 9), False, []),
        (1, (4, 2), False, []),
        (1, (5, 7), True, []),
        (2, (5, 0), True, ["start"]),
        (2, (0, 7), True, ["goal"]),
    ]
    assert rows[-1]["rule"] == {"dimension": 2, "threshold": 2.5, "above": True}
