"""The typed schema of assignment.toml as JSON Schema, for editors."""

import json
from typing import Any

import msgspec

from bayesgrade.authoring.kinds import find_kind, kind_names
from bayesgrade.authoring.schema import Assignment

FILE = "assignment.schema.json"
_PLACEHOLDER = {"type": "string", "pattern": r"^\{\{.*\}\}$"}


def json_schema() -> str:
    kinds = kind_names()
    (whole, *specs), parts = msgspec.json.schema_components(
        [Assignment, *(find_kind(kind).Spec for kind in kinds)],
        ref_template="#/definitions/{name}",
    )
    top = parts.pop(whole["$ref"].rpartition("/")[2])
    for kind, spec in zip(kinds, specs, strict=True):
        name = spec["$ref"].rpartition("/")[2]
        about = (find_kind(kind).__doc__ or "").partition("\n")[0]
        parts[name] = _with_placeholders(parts[name]) | {"title": kind, "description": about}
    # With `anyOf`, an editor could not tell which kind's settings a typo was meant for.
    top["properties"]["questions"]["additionalProperties"] = {
        "type": "object",
        "required": ["kind"],
        "properties": {"kind": {"enum": kinds}},
        "allOf": [
            {"if": {"properties": {"kind": {"const": kind}}, "required": ["kind"]}, "then": spec}
            for kind, spec in zip(kinds, specs, strict=True)
        ],
    }
    schema = {"$schema": "http://json-schema.org/draft-07/schema#", **top, "definitions": parts}
    return json.dumps(_for_toml(schema), indent=1) + "\n"


def _with_placeholders(schema: Any) -> Any:
    """A parameter may stand wherever a question takes a number."""
    if isinstance(schema, list):
        return [_with_placeholders(each) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if schema.get("type") in ("number", "integer"):
        return {"anyOf": [schema, _PLACEHOLDER]}
    return {key: _with_placeholders(each) for key, each in schema.items()}


def _for_toml(schema: Any) -> Any:
    """In draft 7, which TOML editors read, and with no null, which TOML lacks."""
    if isinstance(schema, list):
        return [_for_toml(each) for each in schema if each != {"type": "null"}]
    if not isinstance(schema, dict):
        return schema
    if "prefixItems" in schema:
        rest = {key: each for key, each in schema.items() if key != "prefixItems"}
        schema = rest | {"items": schema["prefixItems"]}
    return {key: _for_toml(each) for key, each in schema.items() if each is not None}
