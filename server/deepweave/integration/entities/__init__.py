"""Records to offers, and offers to entities. docs/integration.md gives the rules."""

from deepweave.integration.entities.clustering import clusters_of
from deepweave.integration.entities.keys import Keys
from deepweave.integration.entities.linking import link_pages
from deepweave.integration.entities.reviewing import Entity, decide, entity_of

__all__ = ["Entity", "Keys", "clusters_of", "decide", "entity_of", "link_pages"]
