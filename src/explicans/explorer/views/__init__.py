"""The routes under /page/, a file for each view. They serve the page alone, and change with it."""

from typing import Any

from fastapi import APIRouter

from explicans.explorer.queue import Queue
from explicans.explorer.views import check, conclude, edit, explain, files, map, prove, steer
from explicans.text.limits import MAX_UPLOAD

router = APIRouter(prefix="/page", include_in_schema=False)
for view in (explain, check, conclude, prove, map, edit, steer, files):
    router.include_router(view.router)


@router.get("/status")
async def status(queue: Queue) -> dict[str, Any]:
    """Answers at once, whatever the models are doing."""
    models = queue.models
    return {
        "corpus": models.corpus,
        "sentences": len(models.sentences),
        "largest_file": MAX_UPLOAD,
    }


@router.get("/spaces")
async def spaces(queue: Queue) -> list[dict[str, Any]]:
    return queue.spaces.choices


@router.get("/progress/{name}")
async def progress(name: str, queue: Queue) -> dict[str, Any] | None:
    return queue.works[name].progress() if name in queue.works else None
