from explicans.models.grounder.pipeline import GrounderPipeline
from explicans.models.grounder.recipe import GrounderRecipe
from explicans.models.model import Model


class Grounder(Model[GrounderPipeline]):
    """Not public: it serves other models."""

    _kind = _default = "grounder"
    _schema, _new_pipeline = GrounderRecipe, GrounderPipeline
