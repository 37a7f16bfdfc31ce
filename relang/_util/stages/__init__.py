"""Work in stages, whose tasks take each other's results, which together may be far larger than memory.

A task returns a list of values. The caller gets a *handle* for each, which it can `fetch` or give to later tasks, alone
or in a list. A value is freed when its handle is dropped.
"""

from relang._util.stages.base import Handle, Handles, Stages, Task
from relang._util.stages.choice import stages_on
from relang._util.stages.local import LocalStages

__all__ = ["Handle", "Handles", "LocalStages", "Stages", "Task", "stages_on"]
