triggering:
  should_trigger:
    - create a new skill for our release checklist
    - scaffold a SKILL.md
    - write a reference file for an existing skill
  should_not_trigger:
    - publish the pack
