"""What a user asks of a comparison, in dbt's variables."""

from typing import Annotated, Any, Literal, Self, get_args

import pyarrow as pa
from pydantic import AfterValidator, BaseModel, Field, ValidationError

from needscope.errors import NeedscopeError
from needscope.names import identifier
from needscope.settings import OneOrMore

Paper = Literal["multilevel_gcn", "topic_identification", "lay_requests"]
# A held-out prediction. `fault` is the message of a user's error, on a row of its own.
COMPARED = pa.schema(
    dict.fromkeys(["task", "paper", "model", "source", "post_id", "fault"], pa.string())
    | dict.fromkeys(["seed", "fold"], pa.int64())
    | dict.fromkeys(["labels", "predicted"], pa.list_(pa.string()))
    | {"probability": pa.float64(), "claims": pa.list_(pa.struct({"label": pa.string(), "probability": pa.float64()}))}
)


class Request(BaseModel):
    task: Annotated[str, AfterValidator(identifier)] = Field(alias="compare")
    encoder: str = ""
    papers: Annotated[list[Paper], OneOrMore] = list(get_args(Paper))
    folds: int = Field(default=10, ge=2)
    repeats: int = Field(default=10, ge=1)
    sample: int = Field(default=5_000, ge=40)

    @classmethod
    def of(cls, variables: dict[str, Any]) -> Self:
        try:
            return cls.model_validate({name: value for name, value in variables.items() if value is not None})
        except ValidationError as error:
            raise NeedscopeError(f"--vars: {error.errors()[0]['loc'][0]}: {error.errors()[0]['msg']}.") from None
