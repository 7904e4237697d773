"""What every tool shares: its schema, and holding a call's arguments to it."""

import inspect
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Self

import msgspec
from msgspec import Meta, Struct

from bonesmith.base.codes import USAGE
from bonesmith.base.findings import Finding, Misuse, Place
from bonesmith.base.names import suggest
from bonesmith.base.progress import Progress
from bonesmith.jobs.report import Report

Schema = dict[str, Any]
_PATH = {"path": True}


def about(description: str, **bounds: Any) -> Meta:
    return Meta(description=description, **bounds)


def path_to(description: str) -> Meta:
    return Meta(description=description, extra=_PATH)


Build = Annotated[str, path_to("A build's folder, or a Spine skeleton file (.json or .skel).")]
RigSpec = Annotated[str, path_to("The rig spec, such as hero/rig.json.")]
Atlas = Annotated[str | None, path_to("The atlas, if it is not the one beside the skeleton.")]
Skin = Annotated[str | None, about("The skin to wear over the default one.")]
Force = Annotated[bool, about("Replace what has been edited since bonesmith wrote it.")]
Viewport = Annotated[
    Annotated[list[float], Meta(min_length=4, max_length=4)] | None,
    about("The box of the world that a frame shows: x, y, width, height. Default: worked out."),
]


class Tool(Struct, kw_only=True):
    """One call. `run` happens in the worker, inside the fence, so it imports what it needs there."""

    writes: ClassVar[bool] = True

    def run(self, progress: Progress) -> Report:
        raise NotImplementedError

    def given(self, *names: str) -> dict[str, Any]:
        """The arguments that have a value, or those of `names`. The job's own defaults fill the rest."""
        values = {name: getattr(self, name) for name in names or self.__struct_fields__}
        return {name: value for name, value in values.items() if value is not None}

    def paths(self) -> list[str]:
        fields = msgspec.structs.fields(self)
        names = [each.name for each in fields if each.type.__metadata__[-1].extra == _PATH]
        return [path for name in names if (path := getattr(self, name)) is not None]

    @classmethod
    def description(cls) -> str:
        return " ".join(inspect.cleandoc(cls.__doc__ or "").split())

    @classmethod
    def schema(cls) -> Schema:
        """Flat, with no `$ref` and no union with null, since many clients take neither."""
        whole = msgspec.json.schema_components([cls])[1][cls.__name__]
        return {
            "type": "object",
            "properties": {name: _plain(each) for name, each in whole["properties"].items()},
            "required": whole["required"],
            "additionalProperties": False,
        }

    @classmethod
    def parse(cls, arguments: Mapping[str, Any]) -> Self:
        """Raises `Misuse`, with every wrong argument. Null counts as leaving one out."""
        fields = {each.name: each for each in msgspec.structs.fields(cls)}
        arguments = {name: value for name, value in arguments.items() if value is not None}
        values, faults = {}, []
        for name, value in arguments.items():
            if name not in fields:
                fix = suggest(name, fields, "argument")
                faults.append(USAGE.fail(f'there is no argument "{name}"', Place() / name, fix=fix))
                continue
            try:
                values[name] = msgspec.convert(value, fields[name].type)
            except msgspec.ValidationError as error:
                faults.append(cls._fault(name, f"is wrong: {error}"))
        absent = [name for name, field in fields.items() if field.required and name not in arguments]
        if faults := faults + [cls._fault(name, "is missing") for name in absent]:
            raise Misuse(*faults)
        return cls(**values)

    @classmethod
    def _fault(cls, name: str, what: str) -> Finding:
        schema = cls.schema()["properties"][name]
        choices = schema.get("items", schema).get("enum")
        wanted = f"one of {', '.join(choices)}" if choices else f"a JSON {schema['type']}"
        fix = f"give {wanted}. {schema['description']}"
        return USAGE.fail(f'the argument "{name}" {what}', Place() / name, fix=fix)


def _plain(schema: Schema) -> Schema:
    plain = {key: value for key, value in schema.items() if key != "anyOf" and value is not None}
    for option in schema.get("anyOf", ()):
        if option != {"type": "null"}:
            plain |= option
    if "items" in plain:
        plain["items"] = _plain(plain["items"])
    return {"type": "string", **plain} if "enum" in plain else plain
