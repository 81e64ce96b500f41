"""What the checks of all six assignments share. Students get a copy with each handout.

:mod:`checking.student` calls a submission, :mod:`checking.messages` words a failure, and
:mod:`checking.plugin` joins both to pytest.
"""

from .tasks import BREAK_IT, Task, explore_check

__all__ = ["BREAK_IT", "Task", "explore_check"]
