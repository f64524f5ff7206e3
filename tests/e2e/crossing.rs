//! Random repositories, edits and commands, and what must hold whichever features meet in them.

use std::fs;
use std::time::{Duration, SystemTime};

use fastrand::Rng;
use skills_compiler::__private::{Compiler, Purpose};
use skills_compiler::Source;
use skills_runtime::OwnedCatalog;

use crate::monorepo::PYTHON;
use crate::support::{Scratch, Snapshot};

const GROUPS: [&str; 3] = ["ops", "web", "data"];
const NAMES: [&str; 3] = ["deploy", "login", "report"];
const SCRIPT: &str = "import json, os\nprint(json.dumps({'data': os.environ['SKILL_DATA_DIR']}))\n";

struct Repository {
    scratch: Scratch,
    random: Rng,
    /// The folders of the skills, from the tree.
    skills: Vec<String>,
    compiler: Compiler,
    edits: usize,
}

impl Repository {
    fn new(seed: u64) -> Self {
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let scratch = Scratch::new();
        let version =
            if random.bool() { "version = '1.0.0'\nstamp = 'metadata.version'\n" } else { "" };
        let groups = String::from_iter(GROUPS.map(|group| format!("{group} = ['{group}']\n")));
        scratch.write(
            "r/skills.toml",
            format!(
                "name = 'acme'\nrouting = 'auto'\ngitignore = true\n{version}[groups]\n{groups}"
            ),
        );
        scratch.write("r/.gitignore", "secret.json\n").write("agent/mine/SKILL.md", "Mine.");
        scratch
            .skill("inner/vendored", "Somebody else's.", "")
            .write("inner/.gitignore", "secret.json\n")
            .commit("inner");
        scratch
            .write("outer/README.md", "")
            .commit("outer")
            .git("-C outer submodule -q add ../inner inner");
        scratch.commit("outer").commit("r").git("-C r submodule -q add ../outer data/outer");
        scratch.git("-C r submodule -q update --init --recursive");
        scratch.write("r/data/outer/inner/vendored/secret.json", "key");
        let mut repository =
            Self { scratch, random, skills: Vec::new(), compiler: Compiler::default(), edits: 0 };
        for group in GROUPS {
            repository.add(format!("{group}/{group}-only"));
        }
        repository.add("ops/deploy".into());
        repository.scratch.run("check r --write-baseline").ok();
        repository
    }

    fn add(&mut self, folder: String) {
        let entry = format!("r/{folder}/SKILL.md");
        self.scratch
            .skill(&format!("r/{folder}"), &format!("For {folder}."), "")
            .append(&entry, "See [the rest](gone.md).");
        self.scratch
            .write(&format!("r/{folder}/scripts/main.py"), SCRIPT)
            .write(&format!("r/{folder}/secret.json"), "key");
        self.skills.push(folder);
    }

    fn any_skill(&mut self) -> String {
        self.random.choice(&self.skills).unwrap().clone()
    }

    fn edit(&mut self) {
        let folder = format!("r/{}", self.any_skill());
        self.edits += 1;
        match self.random.u8(..4) {
            0 => {
                _ = self
                    .scratch
                    .append(&format!("{folder}/SKILL.md"), "[Web](../web-only/SKILL.md)")
            }
            1 => {
                _ = self
                    .scratch
                    .write(&format!("{folder}/notes.md"), format!("Note {}.\r\n", self.edits))
            }
            2 => self.scratch.chmod(&format!("{folder}/scripts/main.py"), 0o755),
            _ => _ = fs::remove_file(self.scratch.path(&format!("{folder}/notes.md"))),
        }
    }

    fn data_folders(&self, skills: &[String]) -> Vec<serde_json::Value> {
        let run = |folder: &String| {
            let name = folder.replace('/', ":");
            self.scratch.run(&format!("run {name} --dir r --python {}", PYTHON.as_str())).json()["data"].clone()
        };
        skills.iter().map(run).collect()
    }

    /// A namesake, an identical copy or a stranger arrives, and the others are as they were.
    fn newcomer_changes_nothing(&mut self) {
        let group = self.random.choice(&GROUPS[1..]).unwrap();
        let name = self.random.choice(NAMES).unwrap();
        let folder = format!("{group}/{name}");
        if self.skills.contains(&folder) {
            return;
        }
        let others = ["ops/deploy".to_owned(), self.any_skill()];
        self.scratch.run("install --dir r --group ops --to kept").ok();
        let data = self.data_folders(&others);
        let original = self.skills.iter().find(|other| other.ends_with(name)).cloned();
        match original.filter(|_| self.random.bool()) {
            Some(original) => {
                for (path, (bytes, is_executable)) in
                    self.scratch.snapshot(&format!("r/{original}"))
                {
                    let path = format!("r/{folder}/{path}");
                    self.scratch
                        .write(&path, bytes)
                        .chmod(&path, if is_executable { 0o755 } else { 0o644 });
                }
                self.skills.push(folder);
            }
            None => {
                self.add(folder.clone());
                let entry = format!("r/{folder}/SKILL.md");
                self.scratch.write(
                    &entry,
                    self.scratch.read(&entry).replace("[the rest](gone.md)", "nothing"),
                );
            }
        }
        self.scratch.run("check r --deny-warnings").ok();
        self.scratch.run("status --dir r --group ops --to kept").ok();
        assert_eq!(self.data_folders(&others), data);
        // A copy that is edited later is a skill of its own, and then needs its own lines.
        self.scratch.run("check r --write-baseline").ok();
    }

    fn incremental_equals_fresh(&mut self) {
        // The compiler keeps no file that was saved a moment ago.
        let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30);
        for path in self.tree().keys() {
            let file = fs::File::open(self.scratch.path(&format!("r/{path}"))).unwrap();
            if file.metadata().unwrap().modified().unwrap() != long_ago {
                file.set_modified(long_ago).unwrap();
            }
        }
        let source = Source::new(self.scratch.path("r"));
        let kept = self.compiler.compile(&source, Purpose::Report);
        let fresh = source.compile();
        assert_eq!(kept.findings(), fresh.findings());
        assert_eq!(kept.known_findings(), fresh.known_findings());
        assert_eq!(
            OwnedCatalog::try_from(kept).unwrap().get(),
            OwnedCatalog::try_from(fresh).unwrap().get()
        );
    }

    fn tree(&self) -> Snapshot {
        let mut files = self.scratch.snapshot("r");
        files.retain(|path, _| !path.split('/').any(|part| part == ".git"));
        files
    }

    fn every_route_has_the_same_bytes(&mut self) {
        let scratch = &self.scratch;
        let before = self.tree();
        scratch.run("pack --dir r --plugin --out pack").ok();
        let catalog = OwnedCatalog::load(scratch.path("r")).unwrap();
        let mut groups = GROUPS;
        self.random.shuffle(&mut groups);
        for group in groups {
            let view = catalog.only_groups(&[group]);
            let files = view.get().skills().flat_map(|skill| skill.files());
            let served: Snapshot = files
                .map(|file| (file.to_string(), (file.bytes().to_vec(), file.is_executable())))
                .collect();
            assert!(
                served.keys().all(|path| !path.ends_with("secret.json")),
                "{:?}",
                served.keys()
            );
            assert!(served == scratch.snapshot(&format!("pack/plugins/{group}/skills")));

            let others = scratch.names("agent");
            let ran =
                scratch.run(&format!("install --dir pack/plugins/{group} --prune --to agent"));
            let installed = scratch.snapshot("agent");
            assert!(
                others.iter().all(|name| scratch.names("agent").contains(name)),
                "{}",
                ran.stdout
            );
            if ran.status == Some(0) {
                assert!(served.iter().all(|(path, file)| installed.get(path) == Some(file)));
            } else {
                assert!(ran.stderr.contains("is installed under this name"), "{}", ran.stderr);
            }
        }
        for group in groups {
            scratch.run(&format!("uninstall --dir pack/plugins/{group} --to agent")).ok();
        }
        assert_eq!(scratch.names("agent"), ["mine"]);
        assert_eq!(scratch.read("agent/mine/SKILL.md"), "Mine.");
        assert!(before == self.tree());
    }

    fn diff_is_empty_when_gits_is(&self) {
        self.scratch.commit("r");
        let said = self.scratch.run("diff HEAD --dir r").ok();
        assert!(said.contains("No skill has changed"), "{said}");
    }
}

fn cross(seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let mut repository = Repository::new(seed);
        for _ in 0..3 {
            repository.newcomer_changes_nothing();
            repository.incremental_equals_fresh();
            repository.edit();
            repository.incremental_equals_fresh();
            repository.every_route_has_the_same_bytes();
            repository.diff_is_empty_when_gits_is();
        }
    }
}

#[test]
fn the_features_agree_in_some_repositories() {
    cross(0..3);
}

#[test]
fn the_features_agree_in_other_repositories() {
    cross(3..6);
}
