"""An experiment's parameters."""

from pydantic import BaseModel, ConfigDict, Field

__all__ = ["Field", "Params"]


class Params(BaseModel):
    """Typed parameters with defaults and ranges, which the course's settings can override.

    >>> class Coin(Params):
    ...     flips: int = Field(default=100, ge=1)
    >>> Coin(flips=10).flips
    10
    """

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True
    )
