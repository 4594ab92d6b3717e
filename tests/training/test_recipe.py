import pytest

from explicans import InputError
from explicans.models.train import load_recipe
from explicans.training.recipe import RECIPES


@pytest.mark.parametrize("name", sorted(path.stem for path in RECIPES.glob("*.toml")))
def test_a_packaged_recipe_is_valid_and_survives_a_manifest(name):
    recipe = load_recipe(name)
    assert type(recipe).model_validate(recipe.model_dump(mode="json")) == recipe


def test_settings_overlay_a_file_which_overlays_its_base(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text("extends = 'judge'\n[training]\nbatch_size = 8\nsteps = 9", encoding="utf-8-sig")
    recipe = load_recipe(path, ["training.steps = 7", "encoder.name=some/encoder"])
    assert (recipe.training.batch_size, recipe.training.steps, recipe.encoder.name) == (8, 7, "some/encoder")
    assert recipe.training.learning_rate == load_recipe("judge").training.learning_rate


@pytest.mark.parametrize(("steps", "length"), [(5, 10), (20, 20)])
def test_steps_only_ever_lengthen_a_recipe(steps, length):
    assert load_recipe("judge", ["training.steps=10"], steps).training.steps == length


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("training.batchsize=4", r"training\.batchsize is unknown \(did you mean training\.batch_size\?\)"),
        ("learning_rate=1", r"did you mean training\.learning_rate"),
        ("training.batch_size=0", r"training\.batch_size is '0' \(it should be greater than or equal to 1"),
        ("training.batch_size=many", r"training\.batch_size is 'many'"),
        ("training.learning_rate=nan", "finite"),
        ("kl.shape=linear", "'constant', 'logistic' or 'cyclical'"),
        ("training=3", "training is '3'"),
        ("training.steps", "must read key=value"),
        ("kind=parser", "the kind 'parser' is unknown"),
        ("latent.width=0", r"latent\.mixture needs a latent\.width above 0"),
        ("logic.first_word=true", r"logic\.first_word and latent\.mixture both choose"),
        ("transformer={width=8,heads=2,layers=1,inner=8}", "exactly one of the sections"),
        ("transformer={width=8,heads=3,layers=1,inner=8}", r"in transformer, width \(8\) must be a multiple"),
    ],
)
def test_a_bad_setting_is_named(setting, message):
    with pytest.raises(InputError, match=message):
        load_recipe("explainer", [setting])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"kind: judge", "is not TOML"),
        ("kind = 'judge'".encode("utf-16"), "is not TOML in UTF-8"),
        (b"", "it needs the key kind"),
        (b"kind = 'judge'", "the key training is missing"),
        (b"extends = 'jugde'", "extends 'jugde', which is none of"),
        (None, "there is no recipe .* one of .*judge"),
    ],
)
def test_a_bad_file_is_named(tmp_path, content, message):
    if content is not None:
        (tmp_path / "mine.toml").write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_recipe(tmp_path / "mine.toml")
