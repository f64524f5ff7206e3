triggering:
  should_trigger:
    - the build fails with missing-summary
    - fix this bad-yaml error
    - check warns about a broken link
  should_not_trigger:
    - scaffold a new skill
