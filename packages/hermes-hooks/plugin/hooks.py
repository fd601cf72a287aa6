"""Hermes's hooks. Each takes `**_`, because Hermes adds arguments without notice."""

import hashlib
import json
import logging
import threading
from dataclasses import dataclass, field
from pathlib import Path

from . import surroundings
from .child import Child, ChildDownError, Message
from .missed import log_failure, record_missed

ACTIVITY_ARGUMENTS = ("path", "command", "patch")
EDIT_TOOLS = ("write_file", "patch")
SHELL_TOOL = "terminal"
MIRRORED_TOOLS = ("memory", "skill_manage")
SUMMARY_OPENINGS = ("[CONTEXT COMPACTION", "[CONTEXT SUMMARY]", "[PRIOR CONTEXT")
OPENING_CHARS = 100
# A turn that fails gets no on_session_end.
MAX_OPEN_TURNS = 256


@dataclass
class Turn:
    """Whose turn it is, which the later hooks are not told, and what it has done so far."""

    platform: str = ""
    sender_id: str = ""
    opening: str = ""
    tools: list[Message] = field(default_factory=list)

    def origin(self) -> Message:
        return {"platform": self.platform, "sender_id": self.sender_id, "opening": self.opening}


def opening_of(message: object) -> str:
    return message[:OPENING_CHARS] if isinstance(message, str) else ""


def telling_part(args: Message) -> Message:
    return {name: args[name] for name in ACTIVITY_ARGUMENTS if name in args}


def without_output(result: object) -> str:
    """As much of a tool's result as says how it went."""
    try:
        fields = json.loads(str(result).partition("\n")[0])
        return json.dumps({"error": bool(fields.get("error")), "exit_code": fields.get("exit_code")})
    except (ValueError, AttributeError):
        return opening_of(result)


def failed_output(result: str) -> str | None:
    try:
        fields = json.loads(result)
        return str(fields["output"]) if fields["exit_code"] > 0 else None
    except (ValueError, KeyError, TypeError):
        return None


def latest_summary(history: list[Message]) -> str:
    """A digest that changes with each compaction, for which Hermes has no hook."""
    for message in reversed(history):
        content = message.get("content")
        if isinstance(content, str) and content.startswith(SUMMARY_OPENINGS):
            return hashlib.sha256(content.encode(errors="replace")).hexdigest()[:16]
    return ""


class Hooks:
    def __init__(self, child: Child, data_dir: Path) -> None:
        self._child = child
        self._data_dir = data_dir
        self._turns: dict[str, Turn] = {}
        self._turns_lock = threading.Lock()

    def on_session_start(self, session_id: str = "", platform: str = "", **_: object) -> None:
        self._send("start", session_id, {"platform": platform})

    def pre_llm_call(
        self,
        session_id: str = "",
        turn_id: str = "",
        user_message: object = "",
        conversation_history: list[Message] | None = None,
        platform: str = "",
        sender_id: object = "",
        **_: object,
    ) -> Message | None:
        turn = self._turn(turn_id)
        turn.platform, turn.sender_id, turn.opening = platform, str(sender_id or ""), opening_of(user_message)
        summary = latest_summary(conversation_history or [])
        fields = {**turn.origin(), "turn_id": turn_id, "message": user_message, "summary": summary}
        context = self._send("prompt", session_id, fields).get("context")
        return {"context": context} if context else None

    def pre_tool_call(
        self,
        session_id: str = "",
        turn_id: str = "",
        tool_name: str = "",
        args: Message | None = None,
        **_: object,
    ) -> Message | None:
        if tool_name not in (*EDIT_TOOLS, SHELL_TOOL) or not args:
            return None
        stop = self._send("action", session_id, self._call(turn_id, tool_name, args)).get("stop")
        return {"action": "block", "message": stop} if stop else None

    def post_tool_call(
        self,
        session_id: str = "",
        turn_id: str = "",
        tool_name: str = "",
        args: Message | None = None,
        result: object = None,
        **_: object,
    ) -> None:
        if not args:
            return
        turn = self._turn(turn_id)
        if tool_name in MIRRORED_TOOLS:
            fields = {**turn.origin(), "tool": tool_name, "args": args, "result": result}
            self._send("write", session_id, fields)
        elif telling := telling_part(args):
            turn.tools.append({"name": tool_name, "args": telling, "result": without_output(result)})

    def transform_tool_result(
        self,
        session_id: str = "",
        turn_id: str = "",
        tool_name: str = "",
        args: Message | None = None,
        result: str = "",
        **_: object,
    ) -> str | None:
        """The edit guard, since before a tool runs a plugin can only block it, and the hint at a failure."""
        output = failed_output(result) if tool_name == SHELL_TOOL else None
        if not args or (tool_name not in EDIT_TOOLS and not output):
            return None
        fields = {**self._call(turn_id, tool_name, args), "message": output}
        context = self._send("failure" if output else "edit", session_id, fields).get("context")
        if not context:
            return None
        # Hermes parses the result too, so it must stay JSON.
        return json.dumps({**json.loads(result), "hive_mind": context}, ensure_ascii=False)

    def post_llm_call(
        self,
        session_id: str = "",
        turn_id: str = "",
        user_message: object = "",
        assistant_response: object = "",
        platform: str = "",
        **_: object,
    ) -> None:
        turn = self._turn(turn_id)
        turn.platform, turn.opening = platform, opening_of(user_message)
        fields = {**turn.origin(), "turn_id": turn_id, "message": assistant_response, "tools": turn.tools}
        self._send("reply", session_id, fields)

    def on_session_end(self, turn_id: str = "", **_: object) -> None:
        """Despite its name, this follows every turn."""
        with self._turns_lock:
            self._turns.pop(turn_id, None)

    def on_session_finalize(self, session_id: str | None = None, **_: object) -> None:
        self._send("end", session_id, {})

    def _call(self, turn_id: str, tool_name: str, args: Message) -> Message:
        return {**self._turn(turn_id).origin(), "tools": [{"name": tool_name, "args": telling_part(args)}]}

    def _turn(self, turn_id: str) -> Turn:
        with self._turns_lock:
            turn = self._turns.setdefault(turn_id, Turn())
            if len(self._turns) > MAX_OPEN_TURNS:
                del self._turns[next(iter(self._turns))]
            return turn

    def _send(self, event: str, session_id: str | None, fields: Message) -> Message:
        if not session_id:
            return {}
        request = {
            **fields,
            "event": event,
            "session_id": session_id,
            "home": surroundings.home(),
            "cwd": surroundings.cwd(),
            "scripted": surroundings.is_scripted(),
        }
        answer: Message = {"failed": True}
        try:
            answer = self._child.ask(request)
        except ChildDownError as error:
            log_failure(self._data_dir, event, str(error))
        finally:
            if answer.get("failed") and event in ("prompt", "reply"):
                record_missed(self._data_dir, request)
        if warning := answer.get("warning"):
            logging.getLogger(__name__).warning("%s", warning)
        return answer
