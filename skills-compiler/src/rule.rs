//! The one registry of rules. docs/rules.md is generated from it.

/// Whether a finding refuses the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// The tree does not compile.
    Error,
    /// The tree compiles.
    Warning,
}

impl Level {
    /// `"error"` or `"warning"`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

macro_rules! rules {
    ($($group:ident $variant:ident $id:literal $catches:literal $why:literal $fix:literal;)*) => {
        /// A kind of fault.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = concat!("`", $id, "`: ", $catches)] $variant,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            const fn entry(self) -> Entry {
                match self {
                    $(Self::$variant => Entry { group: Group::$group, id: $id, catches: $catches, why: $why, fix: $fix },)*
                }
            }
        }
    };
}

enum Group {
    Always,
    Deny,
    Warn,
    Allow,
}

struct Entry {
    group: Group,
    id: &'static str,
    catches: &'static str,
    why: &'static str,
    fix: &'static str,
}

impl Rule {
    /// The id that findings and `[rules]` use.
    pub const fn id(self) -> &'static str {
        self.entry().id
    }

    /// The rule with this id.
    pub fn from_id(id: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rule| rule.id() == id)
    }

    /// Whether it is off unless `[rules]` sets a level.
    pub const fn is_opt_in(self) -> bool {
        matches!(self.entry().group, Group::Allow)
    }

    /// Its level unless `[rules]` sets one. For a rule that [is off](Self::is_opt_in), this is a warning.
    pub const fn default_level(self) -> Level {
        match self.entry().group {
            Group::Always | Group::Deny => Level::Error,
            Group::Warn | Group::Allow => Level::Warning,
        }
    }

    /// Whether `[rules]` may lower it.
    pub const fn can_be_lowered(self) -> bool {
        !matches!(self.entry().group, Group::Always)
    }

    /// What it catches, as Markdown.
    pub const fn catches(self) -> &'static str {
        self.entry().catches
    }

    /// Why that hurts, as Markdown.
    pub const fn why(self) -> &'static str {
        self.entry().why
    }

    /// How to fix it, as Markdown.
    pub const fn fix(self) -> &'static str {
        self.entry().fix
    }
}

// A rule added after a release starts in `Warn`, unless it needs a new setting, so that no tree stops compiling.
rules! {
    Always BadConfig "bad-config"
        "skills.toml does not parse, holds an unknown key, an unknown rule or an unusable value, or lowers a rule that is always an error."
        "A setting that is ignored leaves you trusting a check that never runs."
        "Correct the line that the finding shows.";
    Always EmptyTree "empty-tree"
        "The tree holds no skill."
        "The server would start and offer nothing."
        "Point at the right folder, add a skill, or bring a left-out folder back with `include`.";
    Always UnreadableFile "unreadable-file"
        "A file or folder cannot be read, keeps changing while it is read, or is a FIFO, a socket or a device."
        "The skill would ship without it."
        "Correct the path or its permissions, or name it in `exclude`.";
    Always BadSymlink "bad-symlink"
        "A symlink dangles, loops, points at something that is left out, or leaves the tree for a place that `link_roots` does not allow."
        "It would ship nothing, or a file that was never meant to ship, such as `.env`."
        "Point it at something that the tree ships, name its target in `link_roots`, or put a copy in its place.";
    Always BadPath "bad-path"
        "A file name is not UTF-8, or holds a control character or a backslash."
        "No agent can ask for it, and installers refuse it."
        "Rename the file.";
    Always TreeTooLarge "tree-too-large"
        "The tree has over 100,000 files or folders, 1 GiB or 32 levels, or its symlinks lead to over 100,000 left-out entries. No contents are read to decide this."
        "Something that is no skill has got in, and embedding it would exhaust the build."
        "Remove it, or name it in `exclude`.";
    Always NotUtf8 "not-utf8"
        "SKILL.md is not UTF-8 text."
        "Hosts skip the skill or garble it."
        "Save the file as UTF-8.";
    Always MissingFrontmatter "missing-frontmatter"
        "SKILL.md does not open with frontmatter between two `---` lines."
        "Hosts skip a skill whose name and description they cannot find."
        "Make `---` the first line, and close the block with another.";
    Always BadYaml "bad-yaml"
        "The frontmatter does not parse, repeats a key, is no mapping, nests over 64 deep, or is over 64 KiB with aliases expanded."
        "Hosts skip the skill, or each reads it differently."
        "Correct the line. Most often a value that holds `: ` needs quotes.";
    Always BadName "bad-name"
        "`name` is missing, or is not 1 to 64 of `a-z`, `0-9` and `-` with no hyphen doubled or at an end."
        "The name is part of every URI and installed path, so the specification's form is required. Of five hosts, only Copilot CLI drops a skill with a Chinese name."
        "Rename the skill and its folder.";
    Always DuplicateName "duplicate-name"
        "Two skills have the same name, and no group tells them apart."
        "The catalog is flat, so one would hide the other."
        "Rename one of them and its folder, or put each in a group of its own.";
    Always MissingDescription "missing-description"
        "`description` is missing or blank."
        "Hosts pick a skill by its description, and skip one that has none."
        "Say what the skill does and when to use it.";
    Deny BadField "bad-field"
        "A known field has the wrong type or size. When this rule is lowered the value passes through, but `description` must still be a string."
        "Hosts and orchestrators misread the field or drop the skill."
        "Write the value in the form that the finding names.";
    Always MissingSummary "missing-summary"
        "A skill that the model may pick has no routing line."
        "An agent never reads a skill that it is not told about."
        "Add `metadata.summary` or an entry in `[summaries]`, or set `summary_fallback = true`.";
    Deny EntryPointCase "entry-point-case"
        "A folder has `skill.md`, `SKILL.md.txt` or the like, but no `SKILL.md`."
        "It may load on a case-insensitive disk and vanish everywhere else."
        "Rename the file to `SKILL.md`.";
    Deny NameMismatch "name-mismatch"
        "`name` differs from the folder's name. When this rule is lowered, `name` is served."
        "Hosts disagree on which of the two to use."
        "Rename the skill or the folder.";
    Deny NamePrefix "name-prefix"
        "A name neither equals `prefix` nor starts with it and a hyphen."
        "Installed skills share one folder, where a common name overwrites another team's."
        "Rename the skill and its folder.";
    Deny MissingField "missing-field"
        "A field that `require` names is missing or blank."
        "Whatever relies on the field, such as a review of stale skills, misses this one."
        "Add the field.";
    Deny LongDescription "long-description"
        "`description` is over 1,024 characters."
        "Hosts cut it or skip the skill."
        "Shorten it, and move the detail into the body.";
    Deny LongSummary "long-summary"
        "A summary is over `budgets.summary`."
        "Every conversation pays for it, whether or not the skill is used."
        "Shorten it, or raise the budget.";
    Deny StaleSummary "stale-summary"
        "An entry in `[summaries]` names no skill."
        "The skill that it was written for is gone or has another routing line."
        "Correct the key or remove the entry.";
    Deny DescriptionBudget "description-budget"
        "The description of `read_skill` is over `budgets.description` or `budgets.description_bytes`."
        "Hosts cut it without a word, and the skills past the cut are never picked."
        "Shorten the costliest summaries, set `routing = \"auto\"`, or raise the budget.";
    Deny InstructionsBudget "instructions-budget"
        "The server's instructions are over `budgets.instructions`."
        "Hosts cut them without a word."
        "Move detail into a skill, or raise the budget.";
    Deny SurfaceBudget "surface-budget"
        "The JSON that the catalog adds to `tools/list` is over `budgets.surface`."
        "Every conversation pays for it."
        "Shorten the costliest summaries, set `routing = \"auto\"`, or raise the budget.";
    Deny BrokenLink "broken-link"
        "A relative link or image in SKILL.md is missing, left out or outside the tree."
        "An agent that meets a dead reference guesses at its contents."
        "Correct the link or ship the file. Another skill is always `../<name>/`, whatever its category.";
    Deny SkillTooLarge "skill-too-large"
        "A skill has over 512 files or 16 MiB."
        "That is the most that MCP hosts must load."
        "Split the skill, or name what it does not need in `exclude`.";
    Warn MissingFile "missing-file"
        "A path in SKILL.md's inline code, or a link in another Markdown file, is not shipped. Inline code counts when its first word has no glob or placeholder and starts with a folder of the skill, or with `../` and another skill."
        "An agent that meets a dead reference guesses at its contents."
        "Correct the path or ship the file. If it names a file of the reader's own project, start it with a placeholder such as `<project>/`.";
    Warn HiddenSkill "hidden-skill"
        "A left-out folder outside any skill holds skills that `skillbake install` did not put there, and `exclude` does not name it. Or a loose `name.md` beside the skills has a skill's frontmatter."
        "Those skills are not served, though some installers find them."
        "Name the folder in `include` to ship it, or in `exclude` to confirm that it stays out. Move a loose file to `name/SKILL.md`.";
    Warn IgnoredSetting "ignored-setting"
        "A skills.toml lies below the root or is misspelt, an entry of `include`, of a group or of an override matches nothing, one of `exclude` matches nothing though it would at another depth, `stamp` has no version, or `gitignore` is set and git cannot be run."
        "Checks that you rely on do not run, and files that you meant to keep out ship."
        "Move or rename the file, or write the glob from the tree's root, such as `**/secret.txt`.";
    Warn TruncatedValue "truncated-value"
        "A `#` after a space turned the tail of an unquoted description or summary into a comment."
        "The agent reads only the part before it."
        "Quote the value, or put the comment on its own line.";
    Warn UnknownField "unknown-field"
        "A top-level frontmatter key is neither known nor named in `fields` or `require`."
        "It is often a misspelling, which every host ignores."
        "Correct it, name it in `fields`, or move it under `metadata`.";
    Warn LongDocument "long-document"
        "The answer for a SKILL.md is over `budgets.document`."
        "The agent must read all of it, page by page, before it acts, and a host that we do not know may cut it."
        "Move what is not always needed into files under `references/`, which are read on demand and paged too.";
    Warn Portability "portability"
        "Something works here but not everywhere: a byte order mark in SKILL.md, paths equal but for case, a name that Windows refuses, a `<tag>` in a description, an unquoted number such as `1.10` that loses digits, an `argument-hint` that is a list, a `Cargo.toml` in a skill, a Git LFS pointer, or a `metadata.json`."
        "Another host, disk or installer drops the file or changes the value."
        "Follow the finding's help, which differs for each case.";
    Warn UncheckedFile "unchecked-file"
        "A Markdown file has over 2,000,000 marks and line ends. It ships, but is not parsed."
        "A dead reference in it goes unnoticed."
        "Split the file, or give data another ending than `.md`.";
    Warn DeadPath "dead-path"
        "SKILL.md cites a file that does not ship: in inline code under `scripts/`, `references/` or `assets/` though the folder is absent, as the script of a command, after `@`, in an unknown sibling, or by the catalog's own URI."
        "An agent that is told to read or run a missing file guesses, and reports success."
        "Ship the file or correct the path. If it is the reader's own, start it with a placeholder such as `<project>/`.";
    Warn OutsidePath "outside-path"
        "SKILL.md leans on something that does not travel with it: `${CLAUDE_PLUGIN_ROOT}/...`, `{baseDir}/../../...`, or a path to one of its own files that is absolute or ends in `skills/.../<its name>/<the file>`."
        "The path leads nowhere once the skill is served, or installed in another place."
        "Move the file into the skill, and cite it from the skill's folder.";
    Warn LeftOutFile "left-out-file"
        "A dot-file is left out though it lies in a template or an asset folder, has an ending such as `.example`, or is named by a file beside it. Never for a real `.env`, a key, or a file that git ignores or `exclude` names."
        "The agent is told to use a file that it does not get."
        "Name it in `include` to ship it, or in `exclude` to confirm that it stays out.";
    Warn StrayFile "stray-file"
        "A backup, a file such as Thumbs.db, a virtual environment, a private key or an included `.env` would ship."
        "Everyone who gets the skill gets it too."
        "Delete it, or name it in `exclude`. Revoke a key that was published.";
    Warn HiddenText "hidden-text"
        "A text holds tag characters or bidirectional overrides, or Markdown holds control characters. The finding shows the decoded text."
        "The agent reads words that a reviewer cannot see."
        "Delete the characters, or write them as escapes.";
    Warn BrokenScript "broken-script"
        "A shebang line ends in CR, or a script that SKILL.md runs directly has no executable bit."
        "The agent's shell refuses to start it."
        "Run `skillbake check --fix`.";
    Warn DamagedFile "damaged-file"
        "Conflict markers stand outside Markdown code, or a symlink was checked out as a text file."
        "The agent gets two versions at once, or a path in place of the contents."
        "Finish the merge, or check out again with `core.symlinks=true`.";
    Deny HostLimit "host-limit"
        "A host that `hosts` names would skip, refuse, rewrite or cut the skill. A reference file that it cuts is only a warning, since the model is told and can read on. Without `hosts` it never fires."
        "The skill works here, and not where it is installed or uploaded."
        "Follow the finding's help, or take the host out of `hosts`.";
    Warn StaleBaseline "stale-baseline"
        "An entry of skills.baseline matches no finding."
        "It would hide the same fault if that came back."
        "Delete the line, as `skillbake check --fix` does.";
    Warn ListingBudget "listing-budget"
        "A host that `hosts` names would describe only some of the skills once they are installed."
        "The model knows the others by name at most, and seldom picks them."
        "Shorten the descriptions by as much as the finding says, install fewer skills, or serve them.";
    Warn DeadAnchor "dead-anchor"
        "A link's `#fragment` matches no heading or HTML id of a Markdown file that ships, even ignoring punctuation and a heading's number."
        "The agent looks for a section that is not there, and guesses."
        "Add the heading, or correct the link.";
    Warn BadManifest "bad-manifest"
        "The file that `marketplace` names, or a plugin's own manifest, is not valid, names a path that is gone, or leaves out a plugin or a skill that lies beside its others."
        "Hosts refuse the marketplace, or install a plugin that lacks some of its skills."
        "Correct the manifest. A skill that is meant to be in no plugin can go in the baseline.";
        Warn UnknownSkill "unknown-skill"
        "A Markdown file speaks of \"the `name` skill\" or \"skill `name`\", no skill has that name, and it starts like at least three that exist, up to the first hyphen. With `check --since`, also for a skill that was removed or renamed."
        "The agent is sent to a skill that it does not have, and guesses."
        "Correct the name, or add the skill. For a skill of another catalog, accept the finding in the baseline.";
        Warn UnclosedFence "unclosed-fence"
        "A code fence is still open at the end of a Markdown file."
        "What was meant as instructions reads as code, and its links are not checked."
        "Close the fence. Around a block that has fences of its own, use four backticks.";
        Warn CommandInExample "command-in-example"
        "SKILL.md has `` !`command` `` inside a code block."
        "Claude Code runs it when it loads the skill, and aborts the skill if the command is not permitted."
        "Move the example into another file, or put a space after the `!`.";
        Deny RequiredFile "required-file"
        "A glob of `require_files` matches nothing in a skill's folder, whether or not the file would ship."
        "Your team requires it."
        "Add the file.";
        Deny ForbiddenText "forbidden-text"
        "A shipped text file holds a text that `[forbid]` names."
        "The finding gives your team's reason."
        "Rewrite the line.";
        Deny TooManyLines "too-many-lines"
        "SKILL.md is over `budgets.lines`."
        "The agent reads all of it each time that it uses the skill."
        "Move what is not always needed into files under `references/`.";
        Allow SiblingReference "sibling-reference"
        "A skill links to a file of another skill, cites one in code or runs one."
        "The skill is not whole where it is installed alone."
        "Share the file through a symlink, which ships as a copy.";
        Allow NoGroup "no-group"
        "The tree has groups, and a skill is in none."
        "No plugin and no `--group` delivers it."
        "Move the skill into a group's folder, or add it to a group.";
}
