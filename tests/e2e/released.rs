//! The two promises. The fixtures were written by the first release, and this file only ever grows.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use skillbake::install::{Action, Change, Installer};
use skillbake::pack::{self, Difference, DifferenceKind, Pack, Surprise};
use skillbake::run::{Output, Reporting, Runner};
use skills_compiler::{Finding, Level, Outcome, Rule, Source};
use skills_runtime::mcp::{SkillServer, WithSkills};
use skills_runtime::{Answer, Catalog, File, Hit, ReadError, ReadErrorKind, Skill};
use skills_runtime::{assert_fresh, include_skills, merge_catalogs, skill, within_budget};

use crate::support::Scratch;

static SKILLS: Catalog = include_skills!("tests/fixtures/released/skills");
static FULL: Catalog =
    include_skills!("tests/fixtures/released/skills", config = "tests/fixtures/released/list.toml");
const MERGED_AT_THE_CEILING: Catalog = merge_catalogs!(FULL);
const STEPS: File = skill!(SKILLS, "deploy/references/steps.md");
const OWN: [&str; 2] =
    [within_budget!(SKILLS, description = "Own."), within_budget!(SKILLS, instructions = "Own.")];

#[test]
fn what_the_first_release_stored_opens() {
    let scratch = Scratch::with_copy("tests/fixtures/released", ".");
    for settings in ["list", "search"] {
        scratch.run(&format!("check --config {settings}.toml --deny-warnings")).ok();
    }
    scratch.run("manifest --dir skills --check").ok();
    scratch.run("manifest --dir skills --out skills_manifest.json").ok();
    scratch.run("verify pack").ok();
    let (index, site) = (scratch.read("pack/index.json"), scratch.snapshot("pack/.well-known"));
    scratch
        .write("pack/index.json", index.replace("Sorts", "Drops"))
        .run("verify pack")
        .gave(1, &["changed: index.json"]);
    let printed =
        scratch.write("pack/index.json", &index).run("pack --dir skills --out pack --site").ok();
    assert!(
        index.contains(printed.trim().rsplit(' ').next().unwrap())
            && scratch.snapshot("pack/.well-known") == site
    );
    scratch
        .write("skills/triage/new.md", "")
        .run("install --dir skills --to installed")
        .gave(0, &["keep deploy\nupdate triage"]);
    scratch.run("uninstall --dir skills --to installed").gave(0, &["2 skills"]);
}

fn is_plain<T: Send + Sync + Unpin + std::panic::UnwindSafe + std::fmt::Debug + 'static>() {}
fn is_handle<T: Copy + Send + Sync + std::panic::RefUnwindSafe + std::fmt::Debug + 'static>() {}
fn is_error<T: std::error::Error + Send + Sync + std::panic::UnwindSafe + 'static>() {}

#[test]
fn the_released_runtime_still_compiles() {
    let _ = (
        is_handle::<Catalog>,
        is_handle::<Skill>,
        is_handle::<File>,
        is_handle::<Answer>,
        is_handle::<Hit>,
        is_error::<ReadError>,
    );
    assert_fresh!(SKILLS, "tests/fixtures/released/skills");
    assert_eq!((MERGED_AT_THE_CEILING, OWN), (FULL, ["Own."; 2]));
    const DEPLOY: Skill = SKILLS.skill("deploy").unwrap();
    const TEXTS: [&str; 11] = [
        SKILLS.name(),
        SKILLS.tool_description(),
        SKILLS.instructions(),
        DEPLOY.name(),
        DEPLOY.summary(),
        DEPLOY.description(),
        DEPLOY.frontmatter_json(),
        STEPS.path(),
        STEPS.uri(),
        STEPS.media_type(),
        STEPS.sha256(),
    ];
    type Others = (u64, Option<Duration>, [Option<&'static str>; 3], [bool; 3], &'static [u8]);
    const NUMBERS: Others = (
        DEPLOY.estimated_tokens(),
        DEPLOY.execution_timeout(),
        [DEPLOY.version(), DEPLOY.parameters_json(), STEPS.text()],
        [DEPLOY.is_routed(), DEPLOY.requires_venv(), STEPS.is_executable()],
        STEPS.bytes(),
    );
    const FILES: [Option<File>; 3] =
        [SKILLS.file("deploy"), DEPLOY.file("SKILL.md"), Some(STEPS.skill().entry())];
    assert_eq!(
        TEXTS[2],
        "Before you start a task, check whether the read_skill tool has a skill for it."
    );
    assert_eq!(
        (NUMBERS.4, FILES.map(|file| file.unwrap().to_string())),
        (&b"Ship it.\n"[..], ["deploy/SKILL.md"; 3].map(String::from))
    );
    let lists: [Vec<&'static str>; 4] = [
        SKILLS.skills().filter(Skill::is_routed).rev().map(|skill| skill.name()).collect(),
        DEPLOY.files().rev().map(|file| file.path()).collect(),
        DEPLOY.siblings().collect(),
        DEPLOY.runtime_requirements().collect(),
    ];
    assert_eq!(lists.concat(), ["triage", "deploy", "references/steps.md", "SKILL.md", "triage"]);
    let read = |request: String| -> Result<Answer, ReadError> { SKILLS.read(&request) };
    assert_eq!(read("deploy/steps".into()).unwrap().file().uri(), STEPS.uri());
    assert!(matches!(read("x".into()).unwrap_err().clone().kind(), ReadErrorKind::UnknownSkill));
    let hits: Vec<Hit> = SKILLS.search("reports");
    assert!(hits[0].skill().name() == "triage" && hits[0].score() > 0f32);

    #[derive(Clone)]
    struct Own;
    impl rmcp::ServerHandler for Own {}
    let server: SkillServer<Own> = Own.with_skills(&SKILLS).with_guides(&FULL, |_| false);
    let _: &Own = server.clone().inner();
}

#[test]
fn the_released_compiler_and_jobs_still_compile() -> skillbake::Result<()> {
    let _ = (
        is_error::<skillbake::Error>,
        is_plain::<Finding>,
        is_plain::<Source>,
        is_plain::<Installer>,
        is_plain::<Pack>,
        is_plain::<Runner>,
    );
    let _: fn(&Catalog) -> std::process::ExitCode = skillbake::main;
    let scratch = Scratch::new();
    scratch.skill("skills/a", "d", "odd: 1\n");
    let source = Source::new(scratch.path("skills")).with_config(None);
    assert_eq!(source.watched_paths(), [source.root()]);
    let outcome: Outcome = source.compile();
    let finding: &Finding = &outcome.findings()[0];
    assert_eq!((outcome.has_errors(), outcome.skill_folders().len()), (false, 1));
    assert_eq!(
        (finding.rule(), finding.level(), finding.path(), finding.line(), finding.column()),
        (Rule::UnknownField, Level::Warning, "a/SKILL.md", Some(4), Some(1))
    );
    assert!(
        [finding.to_string(), finding.colored()]
            .iter()
            .all(|text| text.contains(finding.message()) && text.contains(finding.help()))
    );
    let ids = "bad-config empty-tree unreadable-file bad-symlink bad-path tree-too-large not-utf8 missing-frontmatter bad-yaml \
        bad-name duplicate-name missing-description bad-field missing-summary entry-point-case name-mismatch name-prefix \
        missing-field long-description long-summary stale-summary description-budget instructions-budget surface-budget \
        broken-link skill-too-large missing-file hidden-skill ignored-setting truncated-value unknown-field long-document portability";
    assert!(ids.split(' ').eq(Rule::ALL[..33].iter().map(|rule| rule.id())));
    let rule = Rule::from_id("broken-link").unwrap();
    assert!(
        rule.can_be_lowered()
            && rule.default_level().as_str() == "error"
            && ![rule.catches(), rule.why(), rule.fix()].contains(&"")
    );

    let installer = Installer::new(&SKILLS, scratch.path("agent")).force(false).dry_run(false);
    let changes: skillbake::Result<Vec<Change>> = installer.install(&[]);
    assert_eq!(
        changes?.iter().map(|change| (change.skill(), change.action())).collect::<Vec<_>>(),
        [("deploy", Action::Install), ("triage", Action::Install)]
    );
    assert_eq!(installer.uninstall(&[])?[0].to_string(), "remove deploy");
    let pack = Pack::new(&SKILLS).version("1").source("s").source_commit("c").site(true);
    let (digest, warnings): (String, Vec<String>) =
        (pack.write(scratch.path("pack"))?, pack.warnings());
    let differences: Vec<Difference> = pack::verify(scratch.write("pack/x", "").path("pack"))?;
    assert_eq!(
        (digest.len(), warnings.len(), differences[0].path(), differences[0].kind()),
        (64, 0, "x", DifferenceKind::Extra)
    );
    let surprises: Vec<Surprise> = pack::verify_source(
        scratch.skill("b", "d", "").path(""),
        scratch.path("skills"),
        None::<&Path>,
    )?;
    assert_eq!(surprises[0].path(), "b/SKILL.md");
    assert!(skillbake::manifest::render(&SKILLS)?.contains("\"c#\""));
    let runner = Runner::new(&SKILLS)
        .timeout(Duration::MAX)
        .python("python3")
        .env("A", "b")
        .ledger(scratch.path("ledger"));
    let output: Output =
        runner.cancel_on(Arc::default()).clone().run("deploy", "{}").unwrap_or_default();
    let read: (&str, &str, u64, Reporting, &[String]) =
        (output.json(), output.stderr(), output.tokens(), output.reporting(), output.warnings());
    assert_eq!(read, ("", "", 0, Reporting::Unreported, &[][..]));
    Ok(())
}
