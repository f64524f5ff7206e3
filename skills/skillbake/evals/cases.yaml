triggering:
  should_trigger:
    - what is the default of the uri_prefix setting
    - which flags does the list command take
    - look up the keys of skills.toml
  should_not_trigger:
    - my build fails with a broken-link error
