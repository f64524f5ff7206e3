//! Sets up a repository that already has skills.

mod contents;
mod plan;
mod toml;
mod unauthored;

use std::fs;
use std::path::{Path, PathBuf};

use skills_compiler::__private::{Compiler, Purpose};
use skills_compiler::{Outcome, Source};

pub(crate) use self::contents::notes;
pub(crate) use self::plan::LeftOut;
use self::plan::Plan;
use crate::Context;
use crate::scaffold::name_in_new_settings;
use crate::{Error, ErrorKind, Result};

/// Each round lets the compiler see further: into a dot-folder, or past a skill that is left out.
const MAX_ROUNDS: usize = 32;

pub(crate) struct SetUp {
    pub source: Source,
    pub written: Vec<PathBuf>,
    pub left_out: Vec<LeftOut>,
    pub warnings: Vec<String>,
    /// What naming each host in `hosts` would find.
    pub host_notes: Vec<String>,
    /// The files outside the tree that symlinks may now lead to.
    pub link_roots: Vec<String>,
    /// How many dot-files are included as examples.
    pub examples: usize,
    pub outcome: Outcome,
}

/// Writes the settings and the baseline under which the skills in `project` compile as they are.
pub(crate) fn set_up(project: &Path) -> Result<SetUp> {
    let inner = if project == Path::new(".") { "skills".into() } else { project.join("skills") };
    let trees = [Source::new(project), Source::new(inner)];
    // What `new` wrote holds no choice of the user's, so it may give way.
    let from_new = |file: PathBuf| {
        let text = fs::read_to_string(&file).ok().filter(|_| !file.is_symlink())?;
        let name = name_in_new_settings(file.parent()?, &text)?;
        Some((file, text, name))
    };
    let started = trees.iter().map(Source::settings_path).find_map(from_new);
    if let Some(file) =
        trees.iter().flat_map(|tree| [tree.settings_path(), tree.baseline_path()]).find(|file| {
            file.symlink_metadata().is_ok() && Some(file) != started.as_ref().map(|(file, ..)| file)
        })
    {
        let help = "to start again, move the file away. Otherwise see that skills.toml has `default_tree = true`, \
            `summary_fallback = true` and `routing = \"auto\"`, and accept today's findings with `check --write-baseline`";
        return Err(Error::new(
            ErrorKind::WouldLoseWork,
            format!("{} exists already, and nothing was written: {help}", file.display()),
        ));
    }
    let Some((started, text, name)) = started else {
        let folder = skills_disk::resolve(project)?;
        let name = marketplace_name(project)
            .unwrap_or_else(|| folder.file_name().unwrap_or_default().to_string_lossy().into());
        return write(trees, &name);
    };
    fs::remove_file(&started).on("replace", &started)?;
    // The catalog keeps its name, which receipts may hold.
    write(trees, &name)
        .or_else(|error| skills_disk::write_new(&started, text.as_bytes(), false).and(Err(error)))
}

fn marketplace_name(project: &Path) -> Option<String> {
    let text = fs::read_to_string(project.join(crate::pack::plugin::MARKETPLACE)).ok()?;
    let marketplace: serde_json::Value =
        serde_json::from_str(text.trim_start_matches('\u{feff}')).ok()?;
    marketplace["name"].as_str().filter(|name| !name.trim().is_empty()).map(str::to_owned)
}

/// The tree is `inner` if that holds every skill.
fn write([whole, inner]: [Source; 2], name: &str) -> Result<SetUp> {
    let plan = Plan::of_project(name, whole.root()).with_marketplace(whole.root(), "");
    let mut refined = refine(whole, plan)?;
    // Those of a host's folder need no `exclude` in a tree that lies beside it.
    let is_for_contributors = |left: &LeftOut| left.why == unauthored::FOR_CONTRIBUTORS;
    let left_out = refined
        .plan
        .left_out
        .iter()
        .filter(|left| !is_for_contributors(left))
        .map(|left| left.path.as_str());
    let mut beside = Vec::new();
    if refined
        .outcome
        .authored_folders()
        .chain(left_out)
        .all(|folder| folder.starts_with("skills/"))
    {
        let plan = Plan::new(name).with_marketplace(inner.root(), "../");
        beside.extend(refined.plan.left_out.drain(..).filter(is_for_contributors));
        refined = refine(inner, plan)?;
    }
    let Refined { source, plan, baseline, outcome } = refined;
    let host_notes = contents::host_notes(&source, &plan.to_toml());
    let mut files = vec![(source.settings_path(), plan.to_toml())];
    if !outcome.known_findings().is_empty() {
        files.insert(0, (source.baseline_path(), baseline));
    }
    let mut written = Vec::new();
    for (file, text) in files {
        skills_disk::write_new(&file, text.as_bytes(), false)?;
        written.push(file);
    }
    let git = "git cannot be run here, so files that it ignores are served too: once it can, add `gitignore = true`";
    let marketplace = plan
        .marketplace_fault
        .map(|fault| format!("{fault}; `marketplace` is commented out until you fix that"));
    let warnings = plan.lacks_git.then(|| git.into()).into_iter().chain(marketplace).collect();
    Ok(SetUp {
        source,
        written,
        left_out: beside.into_iter().chain(plan.left_out).collect(),
        host_notes,
        warnings,
        link_roots: Vec::from_iter(plan.link_roots),
        examples: plan.examples.len(),
        outcome,
    })
}

/// A plan under which the tree compiles, with this baseline.
struct Refined {
    source: Source,
    plan: Plan,
    baseline: String,
    outcome: Outcome,
}

fn refine(source: Source, mut plan: Plan) -> Result<Refined> {
    let mut baseline = String::new();
    let mut compiler = Compiler::default();
    for _ in 0..MAX_ROUNDS {
        let draft = source.clone().with_settings(&plan.to_toml());
        let outcome = compiler.compile(&draft.clone().with_baseline(&baseline), Purpose::Report);
        if plan.learn(&outcome, &source) {
            baseline.clear();
        } else if outcome.findings().is_empty() {
            if plan.drop_idle_includes(&outcome)
                | plan.drop_idle_groups(&outcome)
                | plan.raise_budgets(&outcome)
            {
                continue;
            }
            return Ok(Refined { source, plan, baseline, outcome });
        } else if let Some(fault) =
            outcome.findings().iter().find(|finding| !finding.can_be_lowered())
        {
            let reasons: String = plan.left_out.iter().map(|left| format!("\n{left}")).collect();
            return Err(Error::new(
                ErrorKind::BadTree,
                format!("nothing was written, since no skill can be served{reasons}\n\n{fault}"),
            ));
        } else {
            baseline = crate::check::baseline::of(&draft)?;
        }
    }
    Err(Error::new(
        ErrorKind::BadTree,
        "nothing was written, since the findings did not settle: run `check` and fix its errors first",
    ))
}
