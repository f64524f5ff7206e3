triggering:
  should_trigger:
    - register the MCP server in Claude Code
    - deploy over HTTP behind a load balancer
  should_not_trigger:
    - fix a bad-yaml error
