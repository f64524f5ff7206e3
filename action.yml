name: skillbake check
description: Checks a tree of Agent Skills, and annotates the pull request with each finding.

inputs:
  path:
    description: The tree, or a project that has one. By default the project's `default_tree`, else ./skills.
    default: ""
  deny-warnings:
    description: Whether warnings fail the check too.
    default: "true"
  since:
    description: A git revision, such as HEAD^1 on a pull request. Only findings that have come since then fail the check.
    default: ""
  diff-against:
    description: A git revision, such as HEAD^1 on a pull request. What changed for the agent since then goes into the job's summary.
    default: ""
  deny-regressions:
    description: Whether a lost routing case or a worse routing step since `diff-against` fails the job.
    default: "false"
  package:
    description: What pip installs, such as a wheel's URL. By default this action's own source, which is built with the runner's Rust.
    default: ""

runs:
  using: composite
  steps:
    - shell: bash
      env:
        PACKAGE: ${{ inputs.package || github.action_path }}
        TREE: ${{ inputs.path }}
        DENY_WARNINGS: ${{ inputs.deny-warnings }}
        SINCE: ${{ inputs.since }}
        DIFF_AGAINST: ${{ inputs.diff-against }}
        DENY_REGRESSIONS: ${{ inputs.deny-regressions }}
      run: |
        python3 -m venv "$RUNNER_TEMP/skillbake"
        programs=$RUNNER_TEMP/skillbake/bin
        [ -d "$programs" ] || programs=$RUNNER_TEMP/skillbake/Scripts
        "$programs/python" -m pip install --quiet -- "$PACKAGE"
        # Only our program goes on PATH, since the environment's Python would replace the job's.
        mkdir -p "$RUNNER_TEMP/skillbake-bin"
        cp "$programs"/skillbake* "$RUNNER_TEMP/skillbake-bin"
        echo "$RUNNER_TEMP/skillbake-bin" >> "$GITHUB_PATH"
        words=(check --format github)
        [ "$DENY_WARNINGS" != true ] || words+=(--deny-warnings)
        [ -z "${SINCE-}" ] || words+=("--since=$SINCE")
        [ -z "$TREE" ] || words+=(-- "$TREE")
        status=0
        "$programs/skillbake" "${words[@]}" || status=$?
        if [ -n "${DIFF_AGAINST-}" ]; then
          words=(diff --format markdown)
          [ "$DENY_REGRESSIONS" != true ] || words+=(--deny-regressions)
          [ -z "$TREE" ] || words+=("--dir=$TREE")
          compared=0
          "$programs/skillbake" "${words[@]}" -- "$DIFF_AGAINST" >> "$GITHUB_STEP_SUMMARY" || compared=$?
          # `since` lets an old error pass, but `diff` needs a tree that compiles.
          if [ "$compared" = 1 ] && [ "$status" = 0 ] && [ -n "${SINCE-}" ] && [ "$DENY_REGRESSIONS" != true ] &&
            ! "$programs/skillbake" check ${TREE:+"--dir=$TREE"} >/dev/null 2>&1; then
            note='The skills were not compared, because of errors that this change did not bring. The log of this step shows them.'
            echo "::notice::$note"
            echo "$note" >> "$GITHUB_STEP_SUMMARY"
          elif [ "$compared" != 0 ]; then
            status=$compared
          fi
        fi
        exit "$status"
