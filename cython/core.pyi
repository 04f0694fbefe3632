# Each part of the extension has its stub beside it.
from .constant_time import *  # noqa: F403
from .csidh import *  # noqa: F403
from .field import *  # noqa: F403
from .kernel_choice import *  # noqa: F403
from .line import *  # noqa: F403
from .mersenne import *  # noqa: F403
from .sidh import *  # noqa: F403
from .signature import *  # noqa: F403
