"""Local, durable memory for AI agents and the engineers who work with them."""

__version__ = "0.1.0"
__all__ = ["Client", "PalaceError", "__version__"]

from mempalace.core.errors import PalaceError

# The front imports this package on every call, with no packages installed: not even `typing` is loaded.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from mempalace.api import Client
else:

    def __getattr__(name):
        if name != "Client":
            raise AttributeError(f"module 'mempalace' has no attribute {name!r}")
        from mempalace.api import Client

        return Client
