//! The two promises. The fixtures were written by earlier releases, and this file only ever grows.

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
        .printed(1, &["changed: index.json"]);
    let printed =
        scratch.write("pack/index.json", &index).run("pack --dir skills --out pack --site").ok();
    assert!(
        index.contains(printed.trim().rsplit(' ').next().unwrap())
            && scratch.snapshot("pack/.well-known") == site
    );
    scratch
        .write("skills/triage/new.md", "")
        .run("install --dir skills --to installed")
        .printed(0, &["keep deploy\nupdate triage"]);
    scratch.run("uninstall --dir skills --to installed").printed(0, &["remove deploy", "0 skills"]);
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

#[cfg(unix)]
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
    assert_eq!(runner.run("deploy", "{}").unwrap_err().kind(), skillbake::ErrorKind::ScriptFailed);
    let script = "import sys\nprint('said', file=sys.stderr, end='')\nprint('{\"_usage\": {\"total_tokens\": 3}}')";
    let scratch = Scratch::with_copy("tests/fixtures/released/skills", "skills");
    scratch.write("skills/triage/scripts/main.py", script);
    let runner = Runner::new(&scratch.catalog())
        .python(&*crate::monorepo::PYTHON)
        .ledger(scratch.path("ledger"));
    let output: Output = runner.cancel_on(Arc::default()).clone().run("triage", "{}")?;
    let read: (&str, &str, u64, Reporting, &[String]) =
        (output.json(), output.stderr(), output.tokens(), output.reporting(), output.warnings());
    assert_eq!(
        read,
        (r#"{"_usage": {"total_tokens": 3}}"#, "said", 3, Reporting::Reported, &[][..])
    );
    assert_eq!(Output::default().reporting(), Reporting::Unreported);
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_baseline_of_the_second_release_holds_exactly_what_it_held() {
    let scratch = Scratch::with_copy("tests/fixtures/baseline-1", "skills");
    scratch.run("check --deny-warnings").printed(0, &["0 errors, 0 warnings"]);
    let conflict = scratch.read("skills/a-links/references/r.md").replace('\u{202e}', "");
    let grown = scratch.read("skills/a-links/references/r.md") + &conflict;
    scratch.write("skills/a-links/references/r.md", grown).run("check --deny-warnings").ok();
    let entry = scratch.read("skills/a-links/SKILL.md");
    scratch
        .write("skills/a-links/SKILL.md", entry + "[a](gone.md)")
        .run("check")
        .printed(1, &["1 error, 0 warnings"]);
    scratch.run("check --write-baseline --deny-warnings").ok();
    assert!(scratch.read("skills/skills.baseline").contains("\nversion 2\n"));
}

#[test]
fn what_the_second_release_added_still_compiles() -> skillbake::Result<()> {
    use skillbake::install::{Agent, Condition, Status};
    use skillbake::{Error, ErrorKind};
    use skills_compiler::{Edit, Fix, Mended};
    use skills_runtime::tools::{Definition, Reply, Tools};
    use skills_runtime::{
        AnswerRef, CatalogRef, FileRef, HitRef, LoadError, OwnedCatalog, ReadErrorRef, SkillRef,
        Watched,
    };

    let scratch = Scratch::new();
    scratch.skill("skills/a", "d", "licence: MIT\n");
    let source = Source::new(scratch.path("skills")).with_settings("").with_baseline("");
    let paths: [std::path::PathBuf; 2] = [source.settings_path(), source.baseline_path()];
    assert!(paths[1].ends_with("skills.baseline") && source.leaves_out(".git"));
    let (outcome, mended): (Outcome, Vec<Mended>) =
        (source.compile().despite_budgets(), source.mend());
    let (finding, file) = (&outcome.findings()[0], &mended[0]);
    let fix: &Fix = finding.fix().unwrap();
    let edit: &Edit = &fix.edits()[0];
    assert_eq!(
        (Some(edit.range()), edit.text(), fix.sets_executable()),
        (finding.range(), "license", false)
    );
    assert!(
        finding.can_be_lowered()
            && finding.subjects().eq(["licence"])
            && finding.file() == file.file()
    );
    assert!(outcome.known_findings().is_empty() && outcome.baseline().contains("unknown-field"));
    assert!(
        file.path().is_file()
            && file.before() != file.after()
            && file.fixes() == 1
            && !file.sets_executable()
    );
    let ids = "unchecked-file dead-path outside-path left-out-file stray-file hidden-text broken-script damaged-file host-limit stale-baseline";
    assert!(ids.split(' ').eq(Rule::ALL[33..43].iter().map(|rule| rule.id())));

    let failed: LoadError = OwnedCatalog::load(scratch.path("none")).unwrap_err();
    assert_eq!(failed.findings().len(), 1);
    let owned = OwnedCatalog::try_from(outcome).unwrap();
    let catalog: CatalogRef = owned.get();
    let skill: SkillRef = catalog.skill("a").unwrap();
    let (entry, answer): (FileRef, Result<AnswerRef, ReadErrorRef>) =
        (skill.entry(), catalog.read("a"));
    let hits: Vec<HitRef> = catalog.search("a");
    assert!(answer.unwrap().file().uri() == entry.uri() && hits.len() == 1);
    assert_eq!((skill.folder(), skill.folder_name(), skill.shared_files().count()), ("a", "a", 0));
    assert_eq!(
        (catalog.origin(), catalog.crate_version(), catalog.tool_prefix(), catalog.is_searched()),
        (None, None, "", false)
    );
    assert_eq!(catalog.with_siblings(vec![skill]).len(), 1);
    skills_runtime::words("Deploy", |word: &str| assert_eq!(word, "deploy"));
    skills_runtime::assert_tools(&SKILLS, ["own"]);
    let tools =
        Tools::new(&owned).for_client("opencode").page_bytes(999).hiding(|_| false).unpacking();
    let (definition, reply): (Definition, Reply) =
        (tools.definitions().remove(0), tools.call("read_skill", "{}").unwrap());
    let texts = [
        definition.name(),
        definition.description(),
        definition.input_schema(),
        &definition.to_json(),
        reply.text(),
        &tools.instructions(""),
        &tools.search("a", 0, 1),
        &tools.fit("x".into()),
    ]
    .map(str::len);
    assert!(!texts.contains(&0) && definition.is_always_loaded() && reply.is_error());
    let watched = Watched::start(source, |_: &Outcome| {}).unwrap();
    let server =
        crate::wrapper::host().with_watched_skills(&watched).hiding(|_| false).with_unpack();
    assert_eq!(
        server.with_private_cache().with_client_name(|_| None).catalog().get(),
        watched.current().get()
    );

    let leaked: Catalog = owned.leak();
    let installer =
        Installer::new(&leaked, scratch.path("agent")).loaded_from(scratch.path("skills"));
    let changes = [installer.install_all()?, installer.install_only(&["a"])?].concat();
    let status: Vec<Status> = installer.status()?;
    assert!(
        changes[0].lost_files().is_empty()
            && installer.warnings(&changes)?.is_empty()
            && !installer.is_stale()
    );
    assert_eq!((status[0].skill(), status[0].condition()), ("a", Condition::Current));
    assert_eq!(installer.uninstall_only(&["a"])?.len() + installer.uninstall_all()?.len(), 1);
    let agent: Agent = Agent::named("claude").unwrap();
    assert!(Agent::all().any(|other| other == agent) && agent.aliases() == ["claude"]);
    assert_eq!((agent.name(), agent.project_folder()), ("claude-code", ".claude/skills".into()));
    let _ = (
        Agent::global_folder,
        skills_install::stale_folders,
        skills_install::SkillsCommand::run,
        skills_install::assert_commands,
    );
    let _: Option<(skills_install::Difference, skills_install::DifferenceKind)> =
        None::<(Difference, DifferenceKind)>;
    let error: skills_install::Error =
        Error::new(ErrorKind::NoPython, "a").caused_by("b").advise(ErrorKind::NoPython, "c");
    assert_eq!(
        (error.kind(), error.to_string()),
        (skills_install::ErrorKind::NoPython, "a\nc".into())
    );
    use ErrorKind::*;
    let _ = [
        Io,
        InvalidInput,
        UnknownSkill,
        WouldLoseWork,
        ChangedMeanwhile,
        Damaged,
        NewerFormat,
        BadTree,
        NoHome,
        ScriptFailed,
        TimedOut,
        Cancelled,
        Other,
    ];
    let _ = Pack::new(&leaked).uploads(true).readme("text");
    let cancel = skillbake::run::Cancel::default();
    let _ = Runner::new(&leaked).cancel_with(&cancel);
    cancel.cancel();
    Ok(())
}

#[test]
fn what_the_third_release_stored_opens() {
    let scratch = Scratch::with_copy("tests/fixtures/release-3", ".");
    scratch.run("check --deny-warnings").printed(0, &["1 in the baseline"]);
    scratch.run("index AGENTS.md --dir skills --check").ok();
    for pack in ["pack", "pack/plugins/ops", "pack/plugins/web"] {
        scratch.run(&format!("verify {pack}")).ok();
    }
    let activity = scratch.run("activity activity.jsonl --dir skills --json").json();
    assert_eq!(activity["reads"], serde_json::json!({"ops:deploy": 1}));
    assert_eq!(activity["misses"], serde_json::json!({"login": 1}));
    scratch.run("status --dir skills --group ops --to installed").ok();
    scratch
        .run("status --dir pack/plugins/web --to from-pack")
        .printed(0, &["2 of 2 skills current"]);

    scratch.write("skills/web/login/new.md", "");
    scratch.run("install --dir skills --group ops --to installed").printed(0, &["update login"]);
    scratch.run("uninstall --dir skills --to installed").printed(0, &["remove deploy", "0 skills"]);
    scratch.run("pack --dir skills --plugin --source acme/skills --out pack").ok();
    scratch.run("install --dir pack/plugins/web --to from-pack").printed(0, &["update login"]);
    scratch.run("uninstall --dir pack/plugins/web --to from-pack").printed(0, &["0 skills"]);
}

#[test]
fn what_the_third_release_added_still_compiles() -> skillbake::Result<()> {
    use skillbake::ErrorKind;
    use skillbake::run::Outcome as Ending;
    use skills_compiler::FixedFile;
    use skills_install::{Agent, Condition, Refreshed, Setup, SkillsCommand};
    use skills_runtime::{OwnedCatalog, include_skill};

    static ONE: Catalog = include_skill!(
        "tests/fixtures/released/skills/triage/SKILL.md",
        stamp = "metadata.version",
        version = "1.2.0"
    );
    const VERSION: Option<&str> = ONE.version();
    const BARE: &str = ONE.skill("triage").unwrap().bare_name();
    assert_eq!((VERSION, BARE), (Some("1.2.0"), "triage"));
    let ids = "listing-budget dead-anchor bad-manifest";
    assert!(ids.split(' ').eq(Rule::ALL[43..46].iter().map(|rule| rule.id())));

    let scratch = Scratch::with_copy("tests/fixtures/release-3/skills", "skills");
    let owned = OwnedCatalog::load(scratch.path("skills")).unwrap();
    assert!(owned.get().groups().eq(["ops", "web"]));
    assert!(owned.only_groups(&["web"]).get().skill("deploy").unwrap().groups().eq(["web"]));
    let _ = crate::wrapper::host().with_skills(&SKILLS).only_groups(&["web"]).without_sessions();
    let _ = Pack::new(&owned.leak()).plugin(true).pages(true);

    scratch.skill("skills/a", "d", "allowed_tools: Read\n");
    let source = Source::new(scratch.path("skills"));
    let _: u64 = source.fingerprint();
    let guessed: Vec<FixedFile> = source.fixed_files_with_unsafe();
    assert!(source.fixed_files().is_empty() && guessed[0].path_in_tree() == "a/SKILL.md");
    let outcome = source.compile();
    let finding = outcome.findings().iter().find(|finding| finding.unsafe_fix().is_some()).unwrap();
    assert_eq!((finding.size(), finding.related().count()), (None, 0));

    const HOSTS: &[Agent] = &[Agent::new("acme-ide", ".acme", ".config/acme")];
    const SETUP: Setup = Setup::new(&SKILLS).take_over("Sorts").agents(HOSTS);
    let _ = (is_handle::<Setup>, is_handle::<Agent>, Agent::is_in_use);
    scratch.write("agent/triage/SKILL.md", "Sorts");
    let changes =
        SETUP.installer(scratch.path("agent")).take_over("Sorts").prune(true).install_all()?;
    assert!(changes[1].kept_in().is_some_and(Path::is_dir));
    let _: [fn(&Refreshed) -> &[std::path::PathBuf]; 3] =
        [Refreshed::updated, Refreshed::skipped, Refreshed::stale_in_project];
    let _ = (Refreshed::errors, Setup::refresh, skills_install::refresh);
    let _ = (SkillsCommand::run_with, SkillsCommand::try_run, Difference::is_in_line_ends);
    let _ = (Action::Adopt, Action::Leave, Condition::Newer, ReadErrorKind::Folder);
    let _ = [ErrorKind::BadFile, ErrorKind::Stale, ErrorKind::JudgeFailed, ErrorKind::NameClash];
    let _ = (Runner::attempt, Output::outcome, Output::failure, None::<pack::Mismatch>);
    let _ = [
        Ending::Answered,
        Ending::AnsweredError,
        Ending::NoAnswer,
        Ending::TimedOut,
        Ending::Cancelled,
    ];
    Ok(())
}
