"""All the network I/O of harvesting: polite, guarded, and with secrets kept out of what it hands on."""

from deepweave.forms import Request
from deepweave.harvest.fetching.content import has_scripts, is_shell
from deepweave.harvest.fetching.fetched import Fetched
from deepweave.harvest.fetching.fetcher import Fetcher
from deepweave.harvest.fetching.secrets import without_secrets
from deepweave.harvest.fetching.tab import Tab

__all__ = ["Fetched", "Fetcher", "Request", "Tab", "has_scripts", "is_shell", "without_secrets"]
