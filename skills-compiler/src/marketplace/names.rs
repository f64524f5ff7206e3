//! The names that Claude Code refuses for a marketplace or a plugin.

/// Only Anthropic's own repositories may have these.
const ANTHROPICS: &[&str] = &[
    "anthropic-plugin-directory",
    "claude-community",
    "claude-for-financial-services",
    "claude-for-legal",
    "claude-plugin-directory",
    "claude-plugins-community",
    "claude-tag-plugins",
    "financial-services-plugins",
    "first-party-plugins",
    "healthcare",
    "agent-skills",
    "anthropic-agent-skills",
    "anthropic-marketplace",
    "anthropic-plugins",
    "claude-code-marketplace",
    "claude-code-plugins",
    "claude-plugins-official",
    "knowledge-work-plugins",
    "life-sciences",
];

/// What the host calls its own sources of plugins.
const SOURCES: &[&str] =
    &["inline", "builtin", "synced", "npm", "pip", "uv", "cargo", "github", "gh"];

/// Whether the name of this marketplace is kept for Anthropic.
pub fn is_anthropics(marketplace: &str) -> bool {
    ANTHROPICS.contains(&marketplace)
}

fn spelling_fault(name: &str) -> Option<&'static str> {
    let is_valid = name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
    (!is_valid).then_some(
        "must start with a letter or digit, and have only ASCII letters, digits, `.`, `_` and `-`",
    )
}

/// What is wrong with the name of a marketplace, as the rest of a sentence about it.
pub fn marketplace_name_fault(name: &str) -> Option<&'static str> {
    let lower = name.to_lowercase();
    let words = Vec::from_iter(
        lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()),
    );
    let is_maker = |word: &str| ["claude", "anthropic"].contains(&word);
    let looks_official = words
        .windows(2)
        .any(|pair| pair.contains(&"official") && pair.iter().any(|word| is_maker(word)))
        || matches!(words[..], [maker, "marketplace" | "plugins" | "official" | "directory", ..] if is_maker(maker));
    let is_reserved = SOURCES.contains(&lower.as_str())
        || lower.starts_with("claudeai-")
        || (looks_official && !is_anthropics(name));
    spelling_fault(name).or(is_reserved.then_some("is reserved"))
}

/// The same for a plugin of `marketplace`.
pub fn plugin_name_fault(name: &str, marketplace: &str) -> Option<&'static str> {
    let lower = name.to_lowercase() + "-";
    let is_reserved = ["claude-", "anthropic-", "anthropics-", "cc-plugin-"]
        .iter()
        .any(|start| lower.starts_with(start));
    spelling_fault(name).or((is_reserved && !is_anthropics(marketplace))
        .then_some("is reserved for Anthropic's own plugins"))
}
