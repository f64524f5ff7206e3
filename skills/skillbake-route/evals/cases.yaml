triggering:
  should_trigger:
    - the agent keeps picking the wrong skill
    - measure trigger accuracy
    - we have too many skills to list
  should_not_trigger:
    - install into my agent's folder
