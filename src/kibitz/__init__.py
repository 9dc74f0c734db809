"""kibitz learns a board game by watching.

`__init__.pyi` lists the whole public API. Each name is imported on first use, so that
`import kibitz` is quick and only what trains brings in PyTorch.
"""

import lazy_loader

from kibitz._core import VERSION

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
__version__ = VERSION
