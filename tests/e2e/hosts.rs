//! Writes the tables of docs/hosts.md from the table of hosts.

use skills_core::Limits;
use skills_core::hosts::{HOSTS, Host, Limit, Listing, Shown};

use crate::support::ROOT;

fn shown(shown: Shown) -> String {
    match shown {
        Shown::Whole => "all".into(),
        Shown::UpTo(units) => format!("{units} characters"),
        Shown::IfAsked(units) => format!("{units} characters, with `always_load`"),
        Shown::FirstLine(units) => format!("{units} characters of the first line"),
        Shown::Never => "nothing".into(),
    }
}

fn room(Limits { bytes, units, json_bytes, lines }: Limits) -> String {
    let limits = [
        (bytes, "bytes"),
        (units, "characters"),
        (json_bytes, "bytes after JSON escaping"),
        (lines, "lines"),
    ];
    let set = limits.iter().filter(|(limit, _)| *limit != usize::MAX);
    set.map(|(limit, unit)| format!("{limit} {unit}")).collect::<Vec<_>>().join(", ")
}

fn limit(limit: &Limit) -> String {
    match limit {
        Limit::SkipsName(name) => format!("skips a skill called `{name}`"),
        Limit::ReplacesNumberedArguments => "replaces `$2` and the like with arguments".into(),
        Limit::ListsManualSkills(None) => "ignores `disable-model-invocation`".into(),
        Limit::ListsManualSkills(Some(file)) => {
            format!("reads `{file}` instead of `disable-model-invocation`")
        }
        Limit::ReservedWord(word) => format!("no `{word}` in the name"),
        Limit::SpecifiedKeysOnly => "only the specification's keys".into(),
        Limit::NoTags => "no XML tags in the description".into(),
        Limit::LoadsInnerSkills => "frontmatter in each inner SKILL.md".into(),
        Limit::InvokedInPortablePlugin(most) => format!(
            "{most} bytes of a skill that the user invokes, if its plugin's root has a plugin.json of Agent Plugins"
        ),
        Limit::OneEntry => "one SKILL.md".into(),
        Limit::Skills(most) => format!("{most} skills"),
        Limit::Files(most) => format!("{most} files a skill"),
        Limit::SkillBytes(most) => format!("{most} bytes a skill"),
        Limit::EntryBytes(most) => format!("{most} bytes in SKILL.md"),
        Limit::FileBytes(most) => format!("{most} bytes a file"),
        Limit::EntryRead(most) => format!("reads {} of SKILL.md", room(*most)),
        Limit::FileRead(most) => format!("reads {} of a reference at once", room(*most)),
        Limit::LineRead(most) => format!("reads {most} characters of a reference's line"),
    }
}

fn listing(listing: Listing) -> String {
    match listing {
        Listing::Whole => "Describes every skill".into(),
        Listing::FirstFit { columns, longest } => format!(
            "Names every skill, then adds each description that still fits in {columns} terminal columns. It keeps {longest} characters of `description` and `when_to_use` together"
        ),
        Listing::UntilFull { units, markup, names } => format!(
            "Describes skills until one does not fit in {units} characters, of which each takes {markup} for markup. Names the rest in {names} characters. Skips a skill whose description is over 1024"
        ),
        Listing::NamesOnly { tokens, markup } => format!(
            "Describes none. Names skills until {tokens} tokens of 4 bytes are full; each takes twice its name and {markup} bytes"
        ),
    }
}

fn table(heading: &[&str], row: fn(&Host) -> Option<Vec<String>>) -> String {
    let rows: String =
        HOSTS.iter().filter_map(row).map(|cells| format!("| {} |\n", cells.join(" | "))).collect();
    format!("| {} |\n|{}\n{rows}", heading.join(" | "), " --- |".repeat(heading.len()))
}

#[test]
fn the_hosts_page_is_current() {
    let heading = [
        "Host",
        "`clientInfo.name`",
        "At first, of the description",
        "Of the instructions",
        "One result",
        "Our page",
    ];
    let mcp = table(&heading, |host| {
        let mcp = host.mcp?;
        let title = format!("{} {}", host.title, mcp.version);
        Some(vec![
            title,
            format!("`{}`", mcp.client),
            shown(mcp.description),
            shown(mcp.instructions),
            room(mcp.result),
            room(mcp.page()),
        ])
    });
    let folders = table(
        &["`--agent`", "In a project", "With `--global`", "Moved by", "Found by", "Also reads"],
        |host| {
            let folders = host.folders?;
            let names: Vec<_> = [&host.id]
                .into_iter()
                .chain(host.aliases)
                .map(|name| format!("`{name}`"))
                .collect();
            let variable = folders.variable.map_or(String::new(), |(name, _)| format!("`{name}`"));
            Some(vec![
                names.join(", "),
                format!("`{}/skills`", folders.project),
                format!("`~/{}/skills`", folders.home),
                variable,
                format!("`~/{}`", folders.sign.unwrap_or(folders.home))
                    + &folders
                        .sign_variable
                        .map_or(String::new(), |(name, _)| format!(" or `{name}`")),
                folders
                    .sign
                    .filter(|_| folders.reads_sign)
                    .map_or(String::new(), |sign| format!("`~/{sign}/skills`")),
            ])
        },
    );
    let listings = table(&["Host", "Its list, in the order of the names"], |host| {
        Some(vec![host.title.into(), listing(host.listing?)])
    });
    let limits = table(&["In `hosts`", "Host", "Limits"], |host| {
        let limits: Vec<_> = host.limits.iter().map(limit).collect();
        (!limits.is_empty())
            .then(|| vec![format!("`{}`", host.id), host.title.into(), limits.join("; ")])
    });

    let file = format!("{ROOT}/docs/hosts.md");
    let (old, mut tables) =
        (std::fs::read_to_string(&file).unwrap(), [mcp, folders, listings, limits].into_iter());
    let paragraphs = old.split_inclusive("\n\n").map(|paragraph| {
        paragraph
            .starts_with("| ")
            .then(|| tables.next())
            .flatten()
            .map_or(paragraph.into(), |table| table + "\n")
    });
    let page: String = paragraphs.collect();
    assert_eq!(tables.len(), 0);
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&file, &page).unwrap();
    } else {
        assert!(old == page, "docs/hosts.md is stale: run again with UPDATE_DOCS=1");
    }
}
