"""Refuses a quantized model that is measurably worse than its float self."""

import math
from collections.abc import Callable

from aes_offline.errors import AesError
from aes_offline.runtime.pack import Pack
from export.convert.graphs import write_json
from export.run import Run


def gate(run: Run, model: str, figure: str, measure: Callable[[Pack], float]) -> None:
    """`figure` names the recipe's limit, and `measure` gives it on dev."""
    limit = getattr(run.recipe.gates, figure)
    before, after = map(measure, run.packs)
    print(f"{model}: {figure} on dev is {before:.4f} in float and {after:.4f} quantized")
    if math.isnan(before - after) or before - after > limit:
        raise AesError(f"Quantizing the {model} costs {before - after:.4f} {figure}; the limit is {limit}.")
    write_json(
        run.folder / "gates" / f"{model}.json", {"figure": figure, "float": before, "quantized": after}
    )
