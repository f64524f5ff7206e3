//! One skill.

use core::fmt;
use core::time::Duration;

use skills_core::routing::Entry;
use skills_core::tables::{At, SkillCell, Tree};

/// A skill of a [`Catalog`](crate::Catalog): a cheap handle to static tables.
pub type Skill = SkillRef<'static>;

/// A [`Skill`] whose tables last for `'a`.
#[derive(Clone, Copy)]
pub struct SkillRef<'a> {
    pub(crate) tree: &'a Tree<'a>,
    pub(crate) row: usize,
}

impl<'a> SkillRef<'a> {
    pub(crate) const fn text(&self, cell: SkillCell) -> &'a str {
        self.tree.text(At::skill(self.row, cell))
    }

    pub(crate) const fn number(&self, cell: SkillCell) -> u64 {
        self.tree.number(At::skill(self.row, cell))
    }

    pub(crate) const fn optional(&self, cell: SkillCell) -> Option<&'a str> {
        let text = self.text(cell);
        if text.is_empty() { None } else { Some(text) }
    }

    pub(crate) const fn routing(&self) -> Entry<'a> {
        let is_fallback = self.number(SkillCell::IsFallback) != 0;
        Entry { name: self.name(), summary: self.summary(), is_fallback }
    }

    /// Its name. Where skills of several groups share one, it is `group:name`.
    pub const fn name(&self) -> &'a str {
        self.text(SkillCell::Name)
    }

    /// Its routing line. It may be empty for a skill that is not [routed](Self::is_routed).
    pub const fn summary(&self) -> &'a str {
        self.text(SkillCell::Summary)
    }

    /// The frontmatter's `description`, without white space at its ends.
    pub const fn description(&self) -> &'a str {
        self.text(SkillCell::Description)
    }

    /// The whole frontmatter, as a JSON object.
    pub const fn frontmatter_json(&self) -> &'a str {
        self.text(SkillCell::Frontmatter)
    }

    /// Whether agents are told of it. With `disable-model-invocation: true` it is only read by name.
    pub const fn is_routed(&self) -> bool {
        self.number(SkillCell::Routed) != 0
    }

    /// The names of the other skills that its Markdown refers to.
    pub fn siblings(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.text(SkillCell::Siblings).split_terminator('\n')
    }

    /// `runtime_requirements`: the packages or modules that its script needs.
    pub fn runtime_requirements(&self) -> impl Iterator<Item = &'a str> + Clone + use<'a> {
        self.text(SkillCell::Requirements).split_terminator('\n')
    }

    /// `estimated_tokens`, or else an estimate from SKILL.md.
    pub const fn estimated_tokens(&self) -> u64 {
        self.number(SkillCell::EstimatedTokens)
    }

    /// `requires_venv`: whether its script runs in a virtual environment.
    pub const fn requires_venv(&self) -> bool {
        self.number(SkillCell::RequiresVenv) != 0
    }

    /// `version`, as it was written.
    pub const fn version(&self) -> Option<&'a str> {
        self.optional(SkillCell::Version)
    }

    /// `execution_timeout`: how long its script may run.
    pub const fn execution_timeout(&self) -> Option<Duration> {
        match self.number(SkillCell::TimeoutMs) {
            0 => None,
            milliseconds => Some(Duration::from_millis(milliseconds)),
        }
    }

    /// Its folder within its tree, such as `ops/deploy`.
    pub const fn folder(&self) -> &'a str {
        self.text(SkillCell::Folder)
    }

    /// The name of that folder, which differs from the skill's only where `name-mismatch` is lowered.
    pub const fn folder_name(&self) -> &'a str {
        self.text(SkillCell::FolderName)
    }

    /// `parameters`: the JSON Schema of its script's arguments, as JSON.
    pub const fn parameters_json(&self) -> Option<&'a str> {
        self.optional(SkillCell::Parameters)
    }
}

impl fmt::Debug for SkillRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Skill").field(&self.name()).finish()
    }
}

/// The skill's `when_to_use`, or empty.
pub const fn when_to_use(skill: SkillRef<'_>) -> &str {
    skill.text(SkillCell::WhenToUse)
}
