//! `stamp` changes the version's own bytes and no others.

use skills_compiler::{Rule, Source};

fn stamped(path: &str, entry: &str) -> Result<String, Vec<Rule>> {
    let root = tempfile::tempdir().unwrap();
    std::fs::create_dir(root.path().join("a")).unwrap();
    std::fs::write(root.path().join("a/SKILL.md"), entry).unwrap();
    let settings = format!(
        "summary_fallback = true\nversion = '1.10.0'\nstamp = '{path}'\nrequire = ['{path}']"
    );
    let outcome = Source::new(root.path()).with_settings(&settings).compile();
    let rules = outcome.findings().iter().map(|finding| finding.rule()).collect();
    outcome
        .into_tables()
        .map(|tables| String::from_utf8(tables.files[0].1.bytes().to_vec().clone()).unwrap())
        .ok_or(rules)
}

#[test]
fn every_way_to_write_the_field() {
    let entry = |fields: &str| format!("---\nname: a\ndescription: é\n{fields}---\nversion: 0\n");
    for (path, before, after) in [
        ("version", "", "version: V\n"),
        ("version", "version: 0.1.0 # kept\n", "version: V # kept\n"),
        ("version", "version:   '0'   # it's kept\n", "version:   V   # it's kept\n"),
        ("version", "version: # kept\nlicense: MIT\n", "version: V # kept\nlicense: MIT\n"),
        ("metadata.version", "", "metadata:\n  version: V\n"),
        (
            "metadata.version",
            "metadata:\nlicense: MIT\n",
            "metadata:\n  version: V\nlicense: MIT\n",
        ),
        (
            "metadata.version",
            "metadata:\n    # kept\n    by: me\n",
            "metadata:\n    # kept\n    version: V\n    by: me\n",
        ),
        ("metadata.version", "metadata:\n  version: \"\"\n", "metadata:\n  version: V\n"),
        ("metadata.version", "metadata: {}\n", "metadata: {version: V}\n"),
        ("metadata.version", "metadata: {by: me}\n", "metadata: {version: V, by: me}\n"),
        (
            "metadata.version",
            "metadata: {version: x, by: me}\n",
            "metadata: {version: V, by: me}\n",
        ),
    ] {
        let (before, after) = (entry(before), entry(&after.replace('V', "\"1.10.0\"")));
        assert_eq!(stamped(path, &before).as_ref(), Ok(&after));
        let from_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
        assert_eq!(stamped(path, &from_windows(&before)), Ok(from_windows(&after)));
    }
    let shared = entry("metadata:\n  version: &v x\n  other: *v\n");
    assert_eq!(stamped("metadata.version", &shared), Err(vec![Rule::BadField]));
}
