"""What this machine and this build offer."""

from dataclasses import dataclass
from typing import Literal

from ._choices import CHOICES
from ._native import create, ffi, invoke, lib, outputs, string, terminated


@dataclass(frozen=True, slots=True)
class Device:
    """`kind` and `index` are the options `device` and `device_index`."""

    kind: str
    index: int
    memory: int
    """In bytes."""
    name: str
    problem: str
    """Why it cannot be used. It is empty if it can."""


def devices() -> list[Device]:
    """The CPU, and then each GPU."""
    count, kinds = ffi.new("size_t *"), {number: name for name, number in CHOICES["device"].items()}
    handle = create("devices", lambda out: invoke(lib.bli_devices_list, count, out))
    rows = [outputs(lib.bli_devices_get, handle, item) for item in range(count[0])]
    return [Device(kinds[kind], index, memory, string(name), string(why)) for kind, index, memory, name, why in rows]


def build_has(part: Literal["cuda", "hub", "faiss"]) -> bool:
    """Whether this build has GPU kernels, downloads models, or searches approximately."""
    return bool(outputs(lib.bli_build_has, terminated(part))[0])
