"""Plays Hermes for an installed plugin: `stand_in.py <plugin folder>`, with a turn on each line of stdin."""

import importlib.util
import json
import os
import sys
import time
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any


class StandIn:
    """Loads a plugin as Hermes does. Given a `home`, the plugin takes that for the profile in use."""

    def __init__(self, plugin: Path, home: Path | None = None) -> None:
        self._hooks: dict[str, Callable[..., Any]] = {}
        if home:
            constants = types.ModuleType("hermes_constants")
            vars(constants)["get_hermes_home"] = lambda: home
            sys.modules[constants.__name__] = constants
        spec = importlib.util.spec_from_file_location("hive_mind_plugin", plugin / "__init__.py")
        assert spec and spec.loader
        module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
        module.register(self)

    def register_hook(self, event: str, callback: Callable[..., Any]) -> None:
        self._hooks[event] = callback

    def fire(self, event: str, **arguments: object) -> str:
        """Gives what the hook injected."""
        result = self._hooks[event](**{"platform": "cli", **arguments}, telemetry_schema_version=1)
        return str(result["context"]) if result else ""


def play(hermes: StandIn, turn: dict[str, Any]) -> str:
    events = {"start": "on_session_start", "prompt": "pre_llm_call", "reply": "post_llm_call"}
    arguments = {
        "session_id": turn["sessionId"],
        "turn_id": turn["turnId"],
        "user_message": turn["prompt"],
        "assistant_response": turn["reply"],
    }
    return "".join(hermes.fire(events[role], **arguments) for role in turn["roles"] if role in events)


def main() -> None:
    """Prints what each turn injected, and how long it took."""
    turns = [json.loads(line) for line in sys.stdin.buffer]
    os.chdir(turns[0]["cwd"])
    # The scratch folder stands for the profile too, so that the user's own memories stay out of it.
    hermes = StandIn(Path(sys.argv[1]), home=Path(turns[0]["cwd"]))
    for turn in turns:
        # The child stores a turn after it has answered, while a person would be reading.
        time.sleep(turn.get("pauseSeconds", 0))
        started = time.perf_counter()
        context = play(hermes, turn)
        print(json.dumps({"context": context, "ms": (time.perf_counter() - started) * 1000}))


if __name__ == "__main__":
    main()
