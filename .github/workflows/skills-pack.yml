# Tests, packs and verifies. On a push to main, that same pack goes to the rolling pre-release
# `skills-pack`, for other repositories to pull. This one holds no credentials for them.
name: skills-pack

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: skills-pack-${{ github.ref }}

jobs:
  pack:
    runs-on: ubuntu-latest
    env:
      TREE: skills # the folder that holds skills.toml
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Test and build
        run: |
          bash .ci/pin-rust
          cargo test --locked
          cargo build --locked
          echo "$PWD/target/debug" >> "$GITHUB_PATH"
      - name: Check, pack and verify
        run: |
          skillbake check --dir "$TREE" --format github --deny-warnings
          skillbake verify --source . --dir "$TREE"
          skillbake pack --dir "$TREE" --out "$RUNNER_TEMP/pack" --site \
            --pack-version "0.0.$GITHUB_RUN_NUMBER" --source "$GITHUB_REPOSITORY" --source-commit "$GITHUB_SHA"
          skillbake verify "$RUNNER_TEMP/pack"
          # An artifact keeps no executable bits, but a tar file in it does.
          tar -czf skills-pack.tar.gz -C "$RUNNER_TEMP/pack" .
      - uses: actions/upload-artifact@v6
        with:
          name: skills-pack
          path: skills-pack.tar.gz
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: pack
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v7
        with:
          name: skills-pack
      - name: Roll the pre-release
        run: |
          gh release view skills-pack > /dev/null ||
            gh release create skills-pack --prerelease --target "$GITHUB_SHA" --title "Skills pack" \
              --notes "The pack of the latest commit on main."
          gh release upload skills-pack skills-pack.tar.gz --clobber
          gh api --method PATCH "repos/$GH_REPO/git/refs/tags/skills-pack" -f "sha=$GITHUB_SHA" -F force=true
