"""An uploaded file as text for a field, read as the commands read it."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Base64Bytes, Field

from explicans.corpora.facts import read_facts
from explicans.explorer import questions
from explicans.explorer.queue import Queue
from explicans.io.documents import read_document
from explicans.text.errors import InputError
from explicans.text.limits import MAX_CHECKED, MAX_SOURCE, MAX_UPLOAD

router = APIRouter()


class Upload(questions.RequestBody):
    name: questions.Name
    content: Annotated[Base64Bytes, Field(repr=False)]
    field: Literal["source", "text", "facts"]


@router.post("/read")
async def read(asked: Upload, queue: Queue) -> str:
    if len(asked.content) > MAX_UPLOAD:
        raise InputError(f"the file is too large; the limit is {MAX_UPLOAD:,} bytes")

    def job(_: object) -> str:
        with TemporaryDirectory() as folder:
            # The name gives the format, and stands in messages. It can lead nowhere else.
            path = Path(folder) / (re.sub(r"[^\w .()-]", "_", asked.name)[-60:].strip(". ") or "file")
            path.write_bytes(asked.content)
            try:
                if asked.field == "facts":
                    return "\n".join(read_facts(path))
                if asked.field == "source":
                    return read_document(path, MAX_SOURCE)
                return read_document(path, MAX_CHECKED, list_struck=True)
            except InputError as error:
                raise InputError(str(error).replace(str(path), path.name)) from None

    return await queue.run(job)  # PDFium may be used by only one thread at a time
