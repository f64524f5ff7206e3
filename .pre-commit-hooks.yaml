- id: skillbake
  name: skillbake check
  description: Checks every skill, since a commit that only deletes a file can break a link.
  entry: skillbake check
  args: [--deny-warnings]
  language: python
  pass_filenames: false
  always_run: true

- id: skillbake-system
  name: skillbake check
  description: The same with the skillbake on PATH, which needs no Rust.
  entry: skillbake check
  args: [--deny-warnings]
  language: system
  pass_filenames: false
  always_run: true
