name: hive-mind
description: One local memory for all of your coding agents
kind: standalone
provides_hooks:
  - on_session_start
  - pre_llm_call
  - pre_tool_call
  - post_tool_call
  - transform_tool_result
  - post_llm_call
  - on_session_end
  - on_session_finalize
