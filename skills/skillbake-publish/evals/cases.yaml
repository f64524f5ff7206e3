triggering:
  should_trigger:
    - make a pack for npx skills add
    - uninstall the skills from my agent's folder
  should_not_trigger:
    - add skills to my rmcp server
