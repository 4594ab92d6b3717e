from explicans.corpora.main_verb_labels import MarkedVerb, read_marked_verbs


def test_a_cell_of_spaces_marks_no_roles(tmp_path):
    (tmp_path / "verbs.csv").write_text("sentence,verb,roles\nice floats,floats, \n")
    assert read_marked_verbs(tmp_path / "verbs.csv") == [MarkedVerb(["ice", "floats"], "floats", "", {})]
