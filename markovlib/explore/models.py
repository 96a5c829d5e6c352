"""Models that are slow to fit: the book's build fits them, and the page loads them."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

Model = TypeVar("Model")

recipes: dict[str, Callable[[], Any]] = {}
models: dict[str, Any] = {}


def fitted(fit: Callable[[], Model]) -> Callable[[], Model]:
    """Decorate a function that needs a data set or time. Its result must pickle."""
    name = f"{fit.__module__}.{fit.__name__}"

    def model() -> Model:
        if name not in models:
            models[name] = fit()
        return cast(Model, models[name])

    recipes[name] = model
    return model
