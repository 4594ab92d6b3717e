"""The one check that vectors hold neither NaN nor infinity."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from explicans.text.errors import InputError


def check_finite(vectors: NDArray[Any], name: str = "vector") -> None:
    """Of one vector [D], or of rows [N, D], whose number then follows `name`."""
    if len(bad := np.argwhere(~np.isfinite(vectors))):
        *row, dimension = bad[0]
        value = "NaN" if np.isnan(vectors[tuple(bad[0])]) else "infinite"
        raise InputError(f"{f'{name} {row[0] + 1}' if row else name} is {value} in dimension {dimension}")
