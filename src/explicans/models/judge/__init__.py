"""The judge reads a label from an explanation alone. It is trained on gold explanations and then left be."""

from explicans.models.judge.examples import training_data
from explicans.models.judge.model import Judge
from explicans.models.judge.recipe import JudgeRecipe

__all__ = ["Judge", "JudgeRecipe", "training_data"]
