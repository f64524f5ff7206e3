//! No module of any crate imports itself by way of others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::{ROOT, snapshot};

type Module = Vec<String>;

/// The code of each module of one crate.
struct Crate(BTreeMap<Module, String>);

/// Each path of a `use` tree.
fn flatten(tree: &str) -> Vec<String> {
    let Some((start, inner)) = tree.split_once('{') else {
        return Vec::from_iter(tree.split_whitespace().next().map(String::from));
    };
    let mut depth = 0;
    let parts = inner.rsplit_once('}').unwrap().0.split(|c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        c == ',' && depth == 0
    });
    parts.flat_map(flatten).map(|path| start.trim().to_owned() + &path).collect()
}

/// The paths of the statements that open with `keyword`.
fn uses(code: &str, keyword: &str) -> Vec<String> {
    code.split(keyword).skip(1).flat_map(|rest| flatten(rest.split(';').next().unwrap())).collect()
}

impl Crate {
    fn of<'a>(files: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        let modules = files.filter_map(|(path, text)| {
            let parts = path.strip_suffix(".rs")?.split('/');
            let module = parts.filter(|part| !["mod", "lib"].contains(part)).map(String::from);
            let lines = text.lines().map(str::trim).filter(|line| !line.starts_with("//"));
            Some((module.collect(), lines.flat_map(|line| ["\n", line]).collect()))
        });
        Self(modules.collect())
    }

    /// The module that defines what `path` names in `from`, if it is one of this crate.
    fn resolve(&self, from: &Module, path: &str) -> Option<Module> {
        let mut module = from.clone();
        for (index, part) in path.split("::").enumerate() {
            let child = [&module[..], &[part.into()]].concat();
            match part {
                "crate" => module.clear(),
                "super" => _ = module.pop(),
                "self" => {}
                _ if self.0.contains_key(&child) => module = child,
                _ if index == 0 => return None,
                item => {
                    let code = &self.0[&module];
                    let all = ["\nuse ", "\npub use ", ") use "].map(|start| uses(code, start));
                    let imported =
                        all.concat().into_iter().find(|path| path.ends_with(&format!("::{item}")));
                    return imported
                        .map_or(Some(module.clone()), |path| self.resolve(&module, &path));
                }
            }
        }
        Some(module)
    }

    /// The imports that lie on or between circles. A folder counts as one module to those beside it,
    /// and a re-export is no import.
    fn circles(&self) -> BTreeSet<(String, String)> {
        let mut imports = BTreeSet::new();
        for (from, code) in &self.0 {
            let statements = code.split_inclusive(';').filter(|text| !text.contains(" use "));
            let words = statements
                .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && !"_:$".contains(c)));
            let inline = words.filter(|word| word.contains("::") && !word.ends_with(':'));
            for path in inline.map(String::from).chain(uses(code, "\nuse ")) {
                let Some(to) = self.resolve(from, &path).filter(|to| to != from) else { continue };
                let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
                let name =
                    |module: &Module| [&module[..], &["mod".into()]].concat()[..=shared].join("/");
                imports.insert((name(from), name(&to)));
            }
        }
        loop {
            let before = imports.clone();
            imports.retain(|(from, to)| {
                before.iter().any(|(next, _)| next == to)
                    && before.iter().any(|(_, last)| last == from)
            });
            if imports == before {
                return imports;
            }
        }
    }
}

#[test]
fn a_circle_is_found_through_a_re_export() {
    let files = [
        ("lib.rs", "pub use a::A;"),
        ("a.rs", "fn f() { crate::b::c::g() }"),
        ("b/mod.rs", ""),
        ("b/c.rs", "use crate::{A, b};"),
    ];
    let found = Crate::of(files.into_iter()).circles();
    assert_eq!(found, [("a".into(), "b".into()), ("b".into(), "a".into())].into());
}

#[cfg(unix)]
#[test]
fn no_crate_has_a_circle_of_imports() {
    for name in [
        ".",
        "skills-compiler",
        "skills-core",
        "skills-disk",
        "skills-install",
        "skills-macros",
        "skills-runtime",
    ] {
        let files = snapshot(&Path::new(ROOT).join(name).join("src"));
        let code = Crate::of(
            files.iter().map(|(path, (bytes, _))| (path.as_str(), str::from_utf8(bytes).unwrap())),
        );
        assert!(code.0.len() > 3, "{name}");
        assert_eq!(code.circles(), BTreeSet::new(), "{name}");
    }
}

#[test]
fn only_commands_print() {
    let files = snapshot(&Path::new(ROOT).join("src"));
    let prints = |bytes: &Vec<u8>| {
        let mut code =
            str::from_utf8(bytes).unwrap().lines().filter(|line| !line.starts_with("//"));
        code.any(|line| {
            ["terminal::", "println!", "io::stderr()"].iter().any(|call| line.contains(call))
        })
    };
    let printing =
        files.iter().filter(|(_, (bytes, _))| prints(bytes)).map(|(path, _)| path.as_str());
    let (commands, others): (Vec<_>, Vec<_>) =
        printing.partition(|path| path.starts_with("commands/"));
    assert!(commands.len() > 10);
    assert_eq!(others, ["terminal.rs"]);
}
