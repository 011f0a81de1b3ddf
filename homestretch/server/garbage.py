"""Full garbage collections only when memory has really grown.

One walks every spectator's objects, and holds up a round for several times its length. Python starts one when
enough objects have grown old, even if they have been freed since, so a steady crowd would set them off too.
"""

import gc
import sys

GROWTH = 1.25
NEVER = 2**31 - 1


class Collector:
    def __init__(self) -> None:
        gc.collect()
        self.least = sys.getallocatedblocks()
        if self.least:  # An allocator other than Python's own keeps no count.
            gc.set_threshold(*gc.get_threshold()[:2], NEVER)

    async def collect_if_grown(self) -> None:
        if (blocks := sys.getallocatedblocks()) > self.least * GROWTH:
            gc.collect()
            self.least = sys.getallocatedblocks()
        else:
            self.least = min(self.least, blocks)
