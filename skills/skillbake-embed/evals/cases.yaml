triggering:
  should_trigger:
    - compile our skills into the Rust binary
    - add skills to my rmcp server
    - merge the catalogs of two crates
  should_not_trigger:
    - count the tokens that a script spends
