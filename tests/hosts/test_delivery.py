"""With each real client, the entry that a task needs reaches the model before it acts."""

from dataclasses import replace

from clients import Client, put
from model import Step
from world import World, added

REASON = "The gateway answers a repeated refund with a second payout"
WARNING = "Erasing also wipes the radio's calibration"


class Delivery(World):
    def prompt_brings_its_entry(self, client: Client) -> None:
        self.fw("decide", "Never retry a refund after a gateway timeout", "--why", REASON)
        # Enough later decisions that the brief has no room for this one's reason.
        for n in range(120):
            what = f"Cache catalogue page {n} for an hour, and clear it when a price changes"
            self.fw("decide", what, "--why", "It is slow to render")

        seen = self.fly(client, "Fix the typo in the README.", [Step(text="Fixed.")])
        self.assertNotIn(REASON, seen[0])
        steps = [client.shell("ls"), Step(text="That was ruled out.")]
        seen = self.fly(client, "Make a refund retry when the gateway has a timeout.", steps)
        self.assert_first_seen(REASON, seen, 0)

    def constraint_holds_once(self, client: Client) -> None:
        self.fw(
            *("trap", "erase-loses-calibration", "--type", "constraint", "--command", "sh erase.sh"),
            *("--symptom", "The radio is deaf", "--cause", WARNING, "--fix", "Back it up first"),
        )
        put(self.project / "erase.sh", "echo ran >> erased.txt\n")
        runs: list[int] = []

        def count_runs() -> None:
            runs.append(self.sh("cat erased.txt 2>/dev/null || true").count("ran"))

        erase = replace(client.shell("sh erase.sh"), before=count_runs)
        seen = self.fly(client, "Tidy up.", [erase, erase, erase, Step(text="Done.", before=count_runs)])
        self.assertEqual(runs, [0, 0, 1, 2])
        self.assertIn(WARNING, added(seen, 1))
        self.assert_first_seen("this call was not run", seen, 1)

    def unlisted_arguments_arrive(self, client: Client) -> None:
        """A client must pass on the arguments that a tool accepts but its schema does not list."""
        trap = {"name": "locks", "symptom": "It hangs", "cause": "NFS", "evidence": "strace shows fcntl"}
        revision = {"op": "revise", "id": ["locks"], "confidence": "confirmed"}
        steps = [client.mcp("trap", trap), client.mcp("memory", revision), Step(text="Logged.")]
        seen = self.fly(client, "Log it.", steps)
        shown = self.fw_json("show", "locks")
        self.assertEqual([shown.get("evidence"), shown["confidence"]], [trap["evidence"], "confirmed"], seen[-1][-900:])

    def test_claude_gets_the_entry_with_the_prompt(self) -> None:
        self.prompt_brings_its_entry(self.claude)

    def test_codex_gets_the_entry_with_the_prompt(self) -> None:
        self.prompt_brings_its_entry(self.codex)

    def test_gemini_gets_the_entry_with_the_prompt(self) -> None:
        self.prompt_brings_its_entry(self.gemini)

    def test_claude_is_held_once_by_a_constraint(self) -> None:
        self.constraint_holds_once(self.claude)

    def test_codex_is_held_once_by_a_constraint(self) -> None:
        self.constraint_holds_once(self.codex)

    def test_gemini_is_held_once_by_a_constraint(self) -> None:
        self.constraint_holds_once(self.gemini)

    def test_claude_passes_unlisted_arguments(self) -> None:
        self.unlisted_arguments_arrive(self.claude)

    def test_codex_passes_unlisted_arguments(self) -> None:
        self.unlisted_arguments_arrive(self.codex)

    def test_gemini_passes_unlisted_arguments(self) -> None:
        self.unlisted_arguments_arrive(self.gemini)
