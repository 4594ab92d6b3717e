"""The routes under /page/, a file for each view. They serve the page alone, and change with it."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter

from explicans.explorer.queue import Queue
from explicans.explorer.views import conclude, edit, explain, map, steer

router = APIRouter(prefix="/page", include_in_schema=False)
for view in (explain, map, edit, steer, conclude):
    router.include_router(view.router)


@router.get("/status")
async def status(queue: Queue) -> dict[str, Any]:
    """Answers at once, whatever the models are doing."""
    models = queue.models
    return {
        "models": {kind: Path(name).name for kind, name in models.names.items()},
        "one_concluder": models.names["concluder"] == models.names["tracer"],
        "corpus": models.corpus,
        "sentences": len(models.sentences),
        "encoded": models.encoded,
        "activity": models.activity,
    }
