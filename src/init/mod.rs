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
use crate::scaffold::{NEW_ROUTING, NEW_SETTINGS};
use crate::{Error, ErrorKind, Result};

/// Each round lets the compiler see further: into a dot-folder, or past a skill that is left out.
const MAX_ROUNDS: usize = 32;

pub(crate) struct SetUp {
    pub source: Source,
    pub written: Vec<PathBuf>,
    pub left_out: Vec<LeftOut>,
    pub warnings: Vec<String>,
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
        matches!(text.strip_prefix(NEW_SETTINGS)?, "" | NEW_ROUTING).then_some((file, text))
    };
    let started = trees.iter().map(Source::settings_path).find_map(from_new);
    if let Some(file) =
        trees.iter().flat_map(|tree| [tree.settings_path(), tree.baseline_path()]).find(|file| {
            file.symlink_metadata().is_ok() && Some(file) != started.as_ref().map(|(file, _)| file)
        })
    {
        let help = "to start again, move the file away. Otherwise see that skills.toml has `default_tree = true`, \
            `summary_fallback = true` and `routing = \"auto\"`, and accept today's findings with `check --write-baseline`";
        return Err(Error::new(
            ErrorKind::WouldLoseWork,
            format!("{} exists already, and nothing was written: {help}", file.display()),
        ));
    }
    let Some((started, text)) = started else {
        let folder = skills_disk::resolve(project)?;
        return write(trees, &folder.file_name().unwrap_or_default().to_string_lossy());
    };
    fs::remove_file(&started).on("replace", &started)?;
    // The catalog keeps its name, which receipts may hold.
    write(trees, "skills")
        .or_else(|error| skills_disk::write_new(&started, text.as_bytes(), false).and(Err(error)))
}

/// The tree is `inner` if that holds every skill.
fn write([whole, inner]: [Source; 2], name: &str) -> Result<SetUp> {
    let plan = Plan::of_project(name, whole.root()).with_marketplace(whole.root(), "");
    let mut refined = refine(whole, plan)?;
    let left_out = refined.plan.left_out.iter().map(|left| left.path.as_str());
    if refined
        .outcome
        .authored_folders()
        .chain(left_out)
        .all(|folder| folder.starts_with("skills/"))
    {
        let plan = Plan::new(name).with_marketplace(inner.root(), "../");
        refined = refine(inner, plan)?;
    }
    let Refined { source, plan, baseline, outcome } = refined;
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
        left_out: plan.left_out,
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
