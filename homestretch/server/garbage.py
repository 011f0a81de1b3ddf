"""Full garbage collections only when memory has really grown.

One walks every spectator's objects, and holds up a round for several times its length. Python starts one when
enough objects have grown old, even if they have been freed since, so a steady crowd would set them off too.
"""

import gc
import sys

from live.realtime.hub import hub

GROWTH = 1.25
YOUNG = 2000
NEVER = 2**31 - 1
BLOCKS_EACH = 200
"""About what a spectator holds. A crowd that grows is no sign of garbage."""


class Collector:
    def __init__(self) -> None:
        gc.freeze()  # What has been loaded stays for good, and need never be walked again.
        self.least = self._blocks()
        # An allocator other than Python's own keeps no count.
        gc.set_threshold(YOUNG, 10, NEVER if sys.getallocatedblocks() else 10)

    def _blocks(self) -> int:
        return sys.getallocatedblocks() - BLOCKS_EACH * hub.listeners

    async def collect_if_grown(self) -> None:
        if (blocks := self._blocks()) - self.least > sys.getallocatedblocks() * (GROWTH - 1):
            gc.collect()
            self.least = self._blocks()
        else:
            self.least = min(self.least, blocks)
