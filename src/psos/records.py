"""The parent of every record that is stored or shipped as data, and so is validated when it is read."""

from typing import Self

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", ser_json_bytes="base64", val_json_bytes="base64")

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)
