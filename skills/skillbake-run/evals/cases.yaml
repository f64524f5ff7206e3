triggering:
  should_trigger:
    - how many tokens did our scripts spend
    - regenerate the manifest for the orchestrator
  should_not_trigger:
    - register the MCP server
