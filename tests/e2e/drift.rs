//! Skills against the program that they describe.

use clap::{Command, arg};

use crate::support::Scratch;

fn faults(fields: &str, body: &str, check: fn(&skills_runtime::Catalog)) -> Vec<String> {
    let scratch = Scratch::new();
    let catalog = scratch
        .write(
            "skills/ops/a/SKILL.md",
            format!("---\nname: a\ndescription: d\nmetadata:\n  summary: s\n{fields}\n---\n{body}"),
        )
        .catalog();
    let message = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check(&catalog))).err();
    message.map_or(Vec::new(), |message| {
        message.downcast::<String>().unwrap().lines().skip(1).map(str::to_owned).collect()
    })
}

#[test]
fn cited_commands_must_parse() {
    let check = |catalog: &_| {
        let deploy = Command::new("deploy").alias("ship").args([
            arg!([SERVICE]),
            arg!(-n - -"dry-run"),
            arg!(-t --tag <TAG>),
        ]);
        let tool =
            Command::new("tool").arg(arg!(-v - -verbose).global(true)).arg(arg!(--config <FILE>));
        skills_install::assert_commands(
            catalog,
            &tool.subcommands([deploy, Command::new("db").subcommand(Command::new("migrate"))]),
        );
    };
    let fine = "`tool` `tool --help` `tool <command> --any` `tool COMMAND` `tool ship [--tag <a tag>] -nv` `toolbox --x` `tool help db`\n\n\
        ```sh\ncat x | tool --config deplyo deploy \"a --b\" \\\n  --tag=-x -tv1 > out # tool gone\ntool db migrate && other --x\n```\n\
        ```console\n$ tool deploy -- --x\ntool is done\n```\n```python\ntool gone\n```";
    assert_eq!(faults("", fine, check), [""; 0]);
    let body = "`tool deplyo`\n\n- Then:\n  ```bash\n  A=1 ./bin/tool deploy x \\\n    --dryrun\n  x=$(tool db migarte)\n  ```\n`tool deploy -nz`";
    assert_eq!(
        faults("", body, check)
            .iter()
            .map(|line| line.split("; it has").next().unwrap())
            .collect::<Vec<_>>(),
        [
            "ops/a/SKILL.md:8: `tool` has no subcommand `deplyo`; did you mean `deploy`?",
            "ops/a/SKILL.md:13: `tool deploy` has no flag `--dryrun`; did you mean `--dry-run`?",
            "ops/a/SKILL.md:14: `tool db` has no subcommand `migarte`; did you mean `migrate`?",
            "ops/a/SKILL.md:16: `tool deploy` has no flag `-z`; did you mean `-h`?",
        ]
    );
}

#[test]
fn named_tools_must_exist() {
    let check = |catalog: &_| skills_runtime::assert_tools(catalog, ["cargo-check", "status"]);
    let fine = "  tools: status, read_skill\nallowed-tools: Read Bash(git add:*) mcp__github__create_issue mcp__x__status bash";
    assert_eq!(faults(fine, "`cargo-check` `cargo check` `state` `status(x)`", check), [""; 0]);
    let found = faults(
        "  tools: [deploy]\nallowed-tools: [mcp__x__status, mcp__x__gone, statsu]",
        "\n`cargo-chekc`",
        check,
    );
    assert_eq!(
        found.iter().map(|line| line.split('`').nth(1).unwrap()).collect::<Vec<_>>(),
        ["gone", "statsu", "deploy", "cargo-chekc"]
    );
    assert_eq!(
        found[3],
        "ops/a/SKILL.md:10: no tool is called `cargo-chekc`; did you mean `cargo-check`?"
    );
}

#[test]
fn commands_are_found_wherever_a_shell_starts_them_and_values_are_checked() {
    let check = |catalog: &_| {
        let format = arg!(-f --format <FORMAT>).value_parser(["json", "text"]).value_delimiter(',');
        let show = Command::new("show").args([
            format,
            arg!([WHAT]).value_parser(["logs", "all"]),
            arg!([NAME]),
        ]);
        skills_install::assert_commands(catalog, &Command::new("tool").subcommand(show));
    };
    let block = |line: &str| format!("```sh\n{line}\n```");
    for fine in [
        "tool show logs x -f json,text --format=<kind> -f $F -f 'json|text'",
        "tool show [what] other",
        "xargs -0 grep tool gone",
        "echo '$(tool gone)' # $(tool gone)",
        "tool show $(cat what) \"$(tool show --format \"json\")\"",
    ] {
        assert_eq!(faults("", &block(fine), check), [""; 0], "{fine}");
    }
    for wrong in [
        "if tool gone; then :; fi",
        "if ! tool gone; then :; fi",
        "if :; then tool gone; fi",
        "for x in a; do tool gone; done",
        "while tool gone; do :; done",
        "ls | xargs -n 1 -I {} tool gone {}",
        "timeout -k 5 30s sudo -u me tool gone",
        "echo \"is $(tool gone \"a b\")\"",
        "echo $(echo $(tool gone))",
        "echo \"$(echo ')' \")\" \\) | tool gone)\"",
        "echo \"$(echo \"$(tool gone \"a\")\")\"",
        r#"id="$(tool gone "5\" disk")"; echo "$id""#,
        "id=\"$(tool gone it's)\"",
        "id=\"$(tool gone <<'END'\nDon't\nEND\n)\"\necho 'ok'",
        "tool show $(cat what) --gone",
        "tool show gone",
        "tool show --format gone",
        "tool show --format=json,gone",
        "tool show -fgone",
    ] {
        let found = faults("", &block(wrong), check);
        assert!(
            matches!(&found[..], [one] if one.starts_with("ops/a/SKILL.md:9: ") && one.contains("gone`")),
            "{wrong}: {found:?}"
        );
    }
}
