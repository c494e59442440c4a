"""The official MCP SDK's client lists and calls every tool."""

import os
import shlex

from clients import put
from world import SOURCE, World


class Sdk(World):
    def test_every_tool_is_listed_and_answers(self) -> None:
        self.fw("init", "--with", "recall")
        put(self.project / "shop.py", "def total():\n    pass\n")
        self.sh("git add -A && git commit -qm 'Add totals'")
        self.sh(shlex.join(["node", str(SOURCE / "tests/hosts/sdk-client.mjs"), os.environ["STORY_MODULES"]]))
        self.assertEqual([item["title"] for item in self.fw_json("log", "--kind", "record")], ["Began the shop"])
