//! Applies each key of skills.toml, reporting every faulty one.

use std::collections::HashMap;
use std::ops::Range;

use skills_core::description::Routing;
use skills_core::near::{did_you_mean, nearest};
use skills_core::{Budget, sort};
use toml::de::DeTable;

use super::levels::{Override, Rules};
use super::values::{self, Refusal, Value};
use super::{ARGUMENTS, Prompts, Settings};
use crate::finding::Document;
use crate::globs::GlobSet;
use crate::text::{Located, one_line};
use crate::{Finding, Level, Rule, lookalike};

/// The top-level keys of skills.toml.
pub const KEYS: &[&str] = &[
    "name",
    "version",
    "stamp",
    "prefix",
    "uri_prefix",
    "intro",
    "instructions",
    "tool_prefix",
    "page_bytes",
    "always_load",
    "prompts",
    "routing",
    "summary_fallback",
    "default_tree",
    "hosts",
    "fields",
    "overrides",
    "require",
    "require_files",
    "forbid",
    "gitignore",
    "exclude",
    "include",
    "shared",
    "link_roots",
    "marketplace",
    "groups",
    "budgets",
    "cache",
    "summaries",
    "rules",
];

/// Says whether it is clear what ships, as the next two do.
pub(super) fn apply_file(settings: &mut Settings, findings: &mut Vec<Finding>) -> bool {
    let path = settings.shown_path.clone();
    let text = settings.text.clone();
    apply(&text, Document::new(&path, &text), KEYS, settings, findings)
}

/// They come after the file, and so win.
pub(super) fn apply_arguments(settings: &mut Settings, findings: &mut Vec<Finding>) -> bool {
    let arguments = settings.embedding.arguments.clone();
    if arguments.is_empty() {
        return true;
    }
    let file = settings.text.clone();
    let document = Document::new("", &file).followed_by(Document::new(ARGUMENTS, &arguments));
    // The macro takes `config` itself, but it may be the nearest to a misspelt name.
    let keys = [KEYS, &["config", "files"]].concat();
    apply(&(" ".repeat(file.len() + 1) + &arguments), document, &keys, settings, findings)
}

fn apply(
    text: &str,
    document: Document,
    keys: &[&str],
    settings: &mut Settings,
    findings: &mut Vec<Finding>,
) -> bool {
    let mut parser = Parser {
        document,
        settings,
        findings,
        rules: Rules::new(),
        group_spellings: HashMap::new(),
        is_usable: true,
    };
    match DeTable::parse(text) {
        Ok(table) => parser.table("", table.get_ref(), Some(keys), Parser::top_level),
        Err(error) => {
            let message = format!("the settings are not valid TOML: {}", error.message());
            let help = r#"write each setting once, as `key = "text"` with straight quotes"#;
            let span = error.span().unwrap_or_default();
            // `init` writes dotted keys, and the manual shows tables.
            let table = text.get(span.clone()).unwrap_or_default().trim_matches(['[', ']']);
            let dotted = format!("{table}.");
            let mixed = format!(
                "this file writes `{table}.KEY = ...`: do the same, in place of `[{table}]`"
            );
            let is_mixed = !table.is_empty() && text.lines().any(|line| line.starts_with(&dotted));
            let help = if is_mixed { &mixed } else { help };
            parser.report(&span, message, lookalike::help_near(text, span.start).unwrap_or(help));
            parser.is_usable = false;
        }
    }
    parser.is_usable
}

struct Parser<'a, 'd> {
    document: Document<'d>,
    settings: &'a mut Settings,
    /// The table of rules that is being read.
    rules: Rules,
    findings: &'a mut Vec<Finding>,
    /// How each group's name was first written.
    group_spellings: HashMap<String, String>,
    is_usable: bool,
}

type Apply<P> = fn(&mut P, &str, Range<usize>, &Value) -> Result<(), Refusal>;

impl Parser<'_, '_> {
    fn report(&mut self, span: &Range<usize>, message: String, help: &str) {
        self.findings.push(Finding::new(Rule::BadConfig, self.document.at(span), message, help));
    }

    /// Applies each entry of the table called `section`, whose keys may be limited to `known`.
    fn table(
        &mut self,
        section: &str,
        table: &DeTable,
        known: Option<&[&str]>,
        apply: Apply<Self>,
    ) {
        for (spanned_key, value) in table {
            let key: &str = spanned_key.get_ref();
            let full = if section.is_empty() { key.to_owned() } else { format!("{section}.{key}") };
            if let Some(known) = known.filter(|known| !known.contains(&key)) {
                let misplaced = KEYS.contains(&key);
                let help = match (misplaced, section) {
                    (true, _) => format!("move it above `[{section}]` and every other table"),
                    (_, "rules") => {
                        did_you_mean(key, known.iter().copied(), "docs/rules.md lists the rules")
                    }
                    _ => did_you_mean(
                        key,
                        known.iter().copied(),
                        &format!("the keys are {}", known.join(", ")),
                    ),
                };
                let noun = if section == "rules" { "rule" } else { "setting" };
                self.report(&spanned_key.span(), format!("unknown {noun} `{full}`"), &help);
                self.mute_follow_ons(if misplaced {
                    key
                } else {
                    nearest(key, known.iter().copied()).unwrap_or("")
                });
            } else if let Err(refusal) = apply(self, key, spanned_key.span(), value) {
                let misplaced = !section.is_empty() && KEYS.contains(&key) && known.is_none();
                let help =
                    if misplaced { format!("move it above `[{section}]`") } else { refusal.help };
                self.report(&refusal.span, format!("`{full}` {}", refusal.message), &help);
                self.mute_follow_ons(if matches!(section, "summaries" | "groups") {
                    section
                } else {
                    key
                });
            }
        }
    }

    /// Mutes the findings that would follow from `key` not being applied.
    fn mute_follow_ons(&mut self, key: &str) {
        let muted = &mut self.settings.levels.muted;
        match key {
            "exclude" | "include" | "link_roots" | "gitignore" | "files" | "config" | "groups"
            | "marketplace" => self.is_usable = false,
            "summaries" | "summary_fallback" => muted.push(Rule::MissingSummary),
            "routing" => muted.extend_from_slice(&[Rule::DescriptionBudget, Rule::SurfaceBudget]),
            "require" | "fields" => muted.push(Rule::UnknownField),
            "budgets" => {
                for budget in Budget::ALL {
                    muted.extend(Rule::from_id(budget.rule()));
                }
            }
            _ => {
                let is_about_all = matches!(key, "rules" | "overrides" | "paths");
                let budget = Budget::ALL.iter().find(|budget| budget.key() == key);
                let named = Rule::from_id(budget.map_or(key, |budget| budget.rule()));
                for &rule in Rule::ALL {
                    if rule.can_be_lowered() && (is_about_all || named == Some(rule)) {
                        muted.push(rule);
                    }
                }
            }
        }
    }

    fn top_level(&mut self, key: &str, _: Range<usize>, value: &Value) -> Result<(), Refusal> {
        let located = |text: String| Located { text, span: value.span() };
        let settings = &mut *self.settings;
        match key {
            "name" => settings.name = values::catalog_name(value)?,
            "version" => settings.version = Some(values::version(value)?),
            "stamp" => settings.stamp = Some(located(values::stamp_path(value)?)),
            "files" if settings.embedding.entry.is_some() => {
                settings.beside_entry = values::list(value, values::path_inside)?
            }
            "files" => {
                let help = "remove it: a tree ships every file of its skills";
                return values::refuse(value, "is only for `include_skill!`", help);
            }
            "config" => return values::refuse(value, "must be a string", "name a file in quotes"),
            "prefix" => settings.prefix = Some(values::name_prefix(value)?),
            "uri_prefix" => settings.uri_prefix = values::uri_prefix(value)?,
            "intro" => settings.intro = located(one_line(values::string(value)?)),
            "instructions" => {
                settings.instructions = located(values::string(value)?.trim().replace("\r\n", "\n"))
            }
            "routing" => {
                let choices =
                    [("list", Routing::List), ("auto", Routing::Auto), ("search", Routing::Search)];
                settings.routing = values::one_of(value, &choices)?
            }
            "tool_prefix" => settings.tool_prefix = values::tool_prefix(value)? + "_",
            "page_bytes" => {
                settings.page_bytes =
                    Some((values::number(value, 256..u32::MAX.into())? as usize, value.span()))
            }
            "always_load" => settings.always_load = values::boolean(value)?,
            "prompts" => {
                let choices =
                    [("manual", Prompts::Manual), ("all", Prompts::All), ("none", Prompts::None)];
                settings.prompts = values::one_of(value, &choices)?
            }
            "summary_fallback" => settings.summary_fallback = values::boolean(value)?,
            "require" => settings.require = values::list(value, values::field_path)?,
            "require_files" => settings.require_files = values::list(value, values::glob)?,
            "forbid" => self.table(key, values::table(value)?, None, Self::forbidden),
            "default_tree" => settings.default_tree = values::boolean(value)?,
            "fields" => {
                settings.fields = values::list(value, |key| values::string(key).map(str::to_owned))?
            }
            "hosts" => {
                settings.hosts = values::list(value, |id| Ok((values::host(id)?, id.span())))?
            }
            "overrides" => self.overrides(value)?,
            "gitignore" => settings.gitignore = values::boolean(value)?.then(|| value.span()),
            "exclude" => {
                settings.selection.exclude = GlobSet::new(values::list(value, values::glob)?)
            }
            "include" => settings.selection.set_include(values::list(value, values::glob)?),
            "link_roots" => {
                settings.link_roots = values::list(value, |root| {
                    Ok(Located { text: values::string(root)?.into(), span: root.span() })
                })?
            }
            "shared" => settings.shared = Some(located(values::string(value)?.to_owned())),
            "marketplace" => {
                settings.marketplace = Some(located(values::string(value)?.to_owned()))
            }
            "groups" => {
                self.table(key, values::table(value)?, None, Self::group);
                sort::by_key(&mut self.settings.groups, |(name, _)| name.span.start);
            }
            "budgets" => {
                let keys = [&Budget::ALL.map(Budget::key)[..], &["footer", "lines"]].concat();
                self.table(key, values::table(value)?, Some(&keys), Self::budget)
            }
            "cache" => {
                self.table(key, values::table(value)?, Some(&["ttl_ms", "scope"]), Self::cache)
            }
            "summaries" => self.table(key, values::table(value)?, None, Self::summary),
            _ => {
                let rules = self.rules(value)?;
                self.settings.levels.rules.extend(rules)
            }
        }
        Ok(())
    }

    fn rules(&mut self, value: &Value) -> Result<Rules, Refusal> {
        let ids: Vec<_> = Rule::ALL.iter().map(|rule| rule.id()).collect();
        self.table("rules", values::table(value)?, Some(&ids), Self::rule);
        Ok(std::mem::take(&mut self.rules))
    }

    fn overrides(&mut self, value: &Value) -> Result<(), Refusal> {
        let Some(tables) = value.get_ref().as_array() else {
            return values::refuse(
                value,
                "must be a list of tables",
                "write `[[overrides]]`, with two brackets on each side",
            );
        };
        for part in tables.iter() {
            let table = values::table(part)?;
            self.settings.levels.overrides.push(Override::default());
            self.table("overrides", table, Some(&["paths", "rules"]), Self::part_of_override);
            if table.len() < 2 {
                return values::refuse(
                    part,
                    "needs both `paths` and `rules`",
                    r#"write `paths = ["vendor/**"]` and `rules = { broken-link = "allow" }`"#,
                );
            }
        }
        Ok(())
    }

    fn part_of_override(
        &mut self,
        key: &str,
        _: Range<usize>,
        value: &Value,
    ) -> Result<(), Refusal> {
        let mut part = self.settings.levels.overrides.pop().unwrap_or_default();
        match key {
            "paths" => part.paths = GlobSet::new(values::list(value, values::glob)?),
            _ => part.rules = self.rules(value)?,
        }
        self.settings.levels.overrides.push(part);
        Ok(())
    }

    fn budget(&mut self, key: &str, _: Range<usize>, value: &Value) -> Result<(), Refusal> {
        let limit = values::number(value, 1..Budget::UNLIMITED as u64)?;
        match Budget::ALL.iter().position(|budget| budget.key() == key) {
            Some(index) => self.settings.limits[index] = limit as usize,
            None if key == "lines" => self.settings.lines = Some(limit as usize),
            None => self.settings.footer = Some(limit as usize),
        }
        Ok(())
    }

    fn cache(&mut self, key: &str, _: Range<usize>, value: &Value) -> Result<(), Refusal> {
        match key {
            // JSON readers hold whole numbers exactly up to 2^53.
            "ttl_ms" => self.settings.ttl_ms = values::number(value, 0..1 << 53)?,
            _ => {
                self.settings.public_cache =
                    values::one_of(value, &[("public", true), ("private", false)])?
            }
        }
        Ok(())
    }

    fn group(&mut self, name: &str, span: Range<usize>, value: &Value) -> Result<(), Refusal> {
        let text = skills_core::slug(name);
        let globs = values::list(value, values::glob)?;
        if text.is_empty() {
            let message = "has no ASCII letter or digit in its name";
            let help = "hosts take no other: rename it";
            return Err(Refusal { span, message: message.into(), help: help.into() });
        }
        if let Some(other) = self.group_spellings.insert(text.clone(), name.into()) {
            let message = format!(
                "the groups `{other}` and `{name}` are both called `{text}`, so they are one group"
            );
            let help = "a group's name keeps only ASCII letters and digits: rename one, as in `cpp` or `csharp`";
            let finding =
                Finding::new(Rule::IgnoredSetting, self.document.at(&span), message, help);
            self.findings.push(finding.about(["groups", &text]));
        }
        self.settings.groups.push((Located { text, span }, globs));
        Ok(())
    }

    fn summary(&mut self, skill: &str, span: Range<usize>, value: &Value) -> Result<(), Refusal> {
        let text = one_line(values::string(value)?);
        if text.is_empty() {
            return values::refuse(
                value,
                "is blank",
                "write the skill's routing line, or remove the entry",
            );
        }
        self.settings.summaries.insert(skill.to_owned(), Located { text, span });
        Ok(())
    }

    fn forbidden(&mut self, text: &str, _: Range<usize>, value: &Value) -> Result<(), Refusal> {
        let reason = one_line(values::string(value)?);
        if text.is_empty() || reason.is_empty() {
            return values::refuse(
                value,
                "needs a text and a reason",
                r#"write `"| bash" = "Do not pipe a download into a shell."`"#,
            );
        }
        self.settings.forbid.push((text.replace("\r\n", "\n"), reason));
        Ok(())
    }

    fn rule(&mut self, id: &str, _: Range<usize>, value: &Value) -> Result<(), Refusal> {
        let choices =
            [("allow", None), ("warn", Some(Level::Warning)), ("deny", Some(Level::Error))];
        let level = values::one_of(value, &choices)?;
        match Rule::from_id(id) {
            Some(rule) if rule.can_be_lowered() || level == Some(Level::Error) => {
                self.rules.insert(rule, level);
                Ok(())
            }
            _ => values::refuse(
                value,
                "is always an error",
                "remove this line, and fix what the rule reports",
            ),
        }
    }
}
