"""hive-mind for Hermes Agent. It passes events to a Node child, which makes every decision."""

import functools
import logging
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol

from .child import Child
from .hooks import Hooks

# Install appends the data folder.
DATA_DIR_MARK = "hive-mind-data-dir="

Hook = Callable[..., object]


class PluginContext(Protocol):
    def register_hook(self, event: str, callback: Hook, /) -> object: ...


def folder(written: str) -> Path:
    return Path(written or "~/.hive-mind").expanduser().absolute()


def never_raising(hook: Hook) -> Hook:
    @functools.wraps(hook)
    def guarded(**arguments: Any) -> object:
        try:
            return hook(**arguments)
        except Exception as error:
            # The message could quote the conversation.
            logging.getLogger(__name__).warning("%s failed: %s", hook.__name__, type(error).__name__)
            return None

    return guarded


def register(ctx: PluginContext) -> None:
    # Uninstall removes only what install wrote, so bytecode would be left behind.
    shutil.rmtree(Path(__file__).with_name("__pycache__"), ignore_errors=True)
    # The runtime stays where install put it, whichever folder the memory is in.
    installed_in = DATA_DIR_MARK.partition("=")[2]
    data_dir = os.environ.get("HIVE_MIND_DATA_DIR") or installed_in
    hooks = Hooks(Child(folder(installed_in or data_dir)), folder(data_dir))
    callbacks: list[Hook] = [
        hooks.on_session_start,
        hooks.pre_llm_call,
        hooks.pre_tool_call,
        hooks.post_tool_call,
        hooks.transform_tool_result,
        hooks.post_llm_call,
        hooks.on_session_end,
        hooks.on_session_finalize,
    ]
    for callback in callbacks:
        ctx.register_hook(callback.__name__, never_raising(callback))
