//! The words at the start of a description that say nothing about its skill.

const LEADS: &[&str] = &[
    "use this skill ",
    "this skill should be used ",
    "this skill is used ",
    "invoke this skill ",
    "activate this skill ",
    "trigger this skill ",
    "load this skill ",
    "apply this skill ",
    "use this ",
    "use ",
];
const LINKS: &[&str] = &["whenever ", "any time ", "when ", "for ", "to ", "if "];
const SUBJECTS: &[&str] = &["the user ", "a user ", "users ", "user ", "you "];
const WISHES: &[&str] = &[
    "wants to ",
    "want to ",
    "needs to ",
    "need to ",
    "asks to ",
    "ask to ",
    "asks for ",
    "asks about ",
];

/// `text` after the first of `starts` that it has, in any case.
const fn after<'a>(text: &'a str, mut starts: &[&str]) -> Option<&'a str> {
    while let [start, others @ ..] = starts {
        if let Some((head, rest)) = text.split_at_checked(start.len())
            && head.eq_ignore_ascii_case(start)
        {
            return Some(rest);
        }
        starts = others;
    }
    None
}

/// `description` without an opening such as "Use this skill when the user wants to".
pub const fn without_opening(description: &str) -> &str {
    let Some(rest) = after(description, LEADS) else { return description };
    let Some(rest) = after(rest, LINKS) else { return description };
    if let Some(wish) = after(rest, SUBJECTS)
        && let Some(task) = after(wish, WISHES)
        && after(task, &["or ", "and "]).is_none()
    {
        return task;
    }
    rest
}

#[test]
fn only_words_that_say_nothing_go() {
    for (description, kept) in [
        ("Use this skill whenever the user wants to merge PDFs.", "merge PDFs."),
        ("Use when the user mentions ferns.", "the user mentions ferns."),
        ("Use only when asked.", "Use only when asked."),
        ("Use Terraform to deploy.", "Use Terraform to deploy."),
        ("使用此技能", "使用此技能"),
    ] {
        assert_eq!(without_opening(description), kept);
    }
}
