"""The named algorithms of the CSIDH action, each with its key space and its walk."""

from collections.abc import Callable
from types import MappingProxyType
from typing import Any, NamedTuple

from isokat.curves import constant_time, ctidh, dummy_free
from isokat.curves.xline import Curve
from isokat.parameters.families.csidh import CsidhParameters
from isokat.parameters.schedule import AnySchedule, batch_schedule_for, schedule_for


class VariableTime(NamedTuple):
    """`curves.class_action.act` on any key, with one of the backends' `STEPS`."""

    step: str
    needs_surface: bool = False


class ConstantTime(NamedTuple):
    """A readable `walk`, and the `schedule` that fixes its key space.

    The schedule comes from the set, the algorithm's name, and the user's bounds and batching.
    """

    walk: Callable[..., Curve]
    schedule: Callable[[CsidhParameters, str, Any, Any], AnySchedule] = schedule_for
    needs_surface: bool = False


ALGORITHMS: MappingProxyType[str, VariableTime | ConstantTime] = MappingProxyType(
    {
        "castryck": VariableTime("castryck"),
        "meyer-reith": VariableTime("meyer-reith"),
        "heo-exchange": VariableTime("two-torsion", needs_surface=True),
        "heo-compute": VariableTime("two-torsion", needs_surface=True),
        "mcr": ConstantTime(constant_time.meyer_campos_reith),
        "onuki": ConstantTime(constant_time.onuki),
        "dummy-free": ConstantTime(dummy_free.dummy_free),
        "ctidh": ConstantTime(ctidh.ctidh, batch_schedule_for),
    }
)
