from collections.abc import Sequence
from typing import Annotated

from typer import Option

from explicans.batch.items import Item
from explicans.batch.streaming import Job
from explicans.cli.latent import SOUND, OneSentence, Space, sentences_of
from explicans.cli.printing import marked, show
from explicans.cli.role_options import role_texts
from explicans.cli.rows import RowOptions, deliver, row_command, streamed
from explicans.probes.protocols import Given


@row_command
def edit(
    asked: RowOptions,
    settings: Annotated[
        list[str], Option("--set", metavar="ROLE=TEXT", help="A role's new words; may be repeated.")
    ],
    sentence: OneSentence = None,
) -> None:
    """Change who or what in a sentence, by changing its vector. `explicans tag` shows its roles."""
    changes, space = role_texts(settings), Space(asked)

    def run(sentences: Sequence[Given]) -> list[str]:
        return [space.vae.edit(one, changes) for one in sentences]

    def display(item: Item[Given], text: str) -> None:
        show(marked(item.texts["sentence"], text))

    with streamed(asked, sentences_of(sentence, asked), Job[Given, str](run, 1, sound=[SOUND])) as results:
        deliver(asked, results, lambda text: [{"text": text}], display)
