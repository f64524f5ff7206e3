//! A cache of folders called `name.key.number`, which several processes share.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, DirBuilder, File};
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use skills_core::{Litter, disk};

/// Dated by the copy's last use. Earlier releases lock it while they use the copy.
const MARK: &str = ".in-use";
/// Has a file for each running process, which that keeps locked and which names the copies that it uses.
const HOLDERS: &str = ".holders";
const DRAFT: &str = ".draft";
const LONGEST_IDLE: Duration = Duration::from_secs(30 * 24 * 60 * 60);

/// Each file's bytes, and whether it is executable.
pub(super) type Contents<'a> = BTreeMap<PathBuf, (&'a [u8], bool)>;

/// A locked file, and the copy of each skill that its process last named.
type Holder = (File, BTreeMap<String, String>);

/// This process's in each cache.
static HELD: Mutex<BTreeMap<PathBuf, Holder>> = Mutex::new(BTreeMap::new());

/// A copy that holds exactly `contents`, and stays until this process leases another for `name`.
/// One that was changed is left to whoever changed it.
pub(super) fn lease(
    root: &Path,
    name: &str,
    key: &str,
    contents: &Contents,
) -> io::Result<PathBuf> {
    DirBuilder::new().recursive(true).create(root)?;
    #[cfg(unix)]
    fs::set_permissions(root, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    let turn = File::create(root.join(".lock"))?;
    turn.lock()?;

    let stem = format!("{name}.{key}.");
    let copies = newest_first(root)?;
    let own =
        || copies.iter().filter_map(|(copy, _)| Some((root.join(copy), copy.strip_prefix(&stem)?)));
    if let Some((folder, _)) = own().find(|(folder, _)| is_intact(folder, contents)) {
        return hold(root, name, folder);
    }
    let number = own()
        .filter_map(|(_, number)| number.parse::<u32>().ok())
        .max()
        .map_or(0, |last| u64::from(last) + 1);
    let draft = root.join(DRAFT);
    let folder = root.join(format!("{stem}{number}"));
    if draft.exists() {
        fs::remove_dir_all(&draft)?;
    }
    for (path, (bytes, is_executable)) in contents {
        disk::write_new(&draft.join(path), bytes, *is_executable, 0o755)?;
    }
    fs::rename(&draft, &folder)?;
    prune(root, name, &copies);
    hold(root, name, folder)
}

/// Each copy, and how long it has lain unused.
fn newest_first(root: &Path) -> io::Result<Vec<(String, Duration)>> {
    let names = fs::read_dir(root)?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let idle =
        |name: &str| root.join(name).join(MARK).metadata().ok()?.modified().ok()?.elapsed().ok();
    let mut copies: Vec<_> = names
        .filter(|name| !name.starts_with('.'))
        .map(|name| (name.clone(), idle(&name).unwrap_or_default()))
        .collect();
    copies.sort_by_key(|(_, idle)| *idle);
    Ok(copies)
}

fn hold(root: &Path, name: &str, folder: PathBuf) -> io::Result<PathBuf> {
    File::create(folder.join(MARK))?.set_modified(SystemTime::now())?;
    let mut held = HELD.lock().unwrap_or_else(PoisonError::into_inner);
    let holders = root.join(HOLDERS);
    // Processes in different containers may have one id.
    static OWN: LazyLock<String> =
        LazyLock::new(|| format!("{:016x}", RandomState::new().hash_one(0)));
    let lock = holders.join(&*OWN);
    let (file, copies) = held.remove(root).unzip();
    let file = match file.filter(|_| lock.exists()) {
        Some(file) => file,
        None => {
            in_use(root);
            let file = fs::create_dir_all(&holders).and_then(|()| File::create(&lock))?;
            file.lock().map(|()| file)?
        }
    };
    let (_, copies) = held.entry(root.into()).or_insert((file, copies.unwrap_or_default()));
    copies.insert(name.into(), folder.file_name().unwrap_or_default().to_string_lossy().into());
    // Windows lets nobody else read a locked file, so the names are beside it.
    fs::write(
        lock.with_extension("txt"),
        String::from_iter(copies.values().map(|copy| format!("{copy}\n"))),
    )?;
    Ok(folder)
}

/// The copies that running processes use. It clears up after those that have ended.
fn in_use(root: &Path) -> HashSet<String> {
    let files =
        fs::read_dir(root.join(HOLDERS)).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut copies = HashSet::new();
    for lock in files.filter(|file| file.extension().is_none()) {
        let names = lock.with_extension("txt");
        if is_locked(&lock) {
            copies.extend(fs::read_to_string(names).unwrap_or_default().lines().map(str::to_owned));
        } else {
            let _ = (fs::remove_file(names), fs::remove_file(lock));
        }
    }
    copies
}

fn is_locked(file: &Path) -> bool {
    File::open(file).is_ok_and(|file| file.try_lock().is_err())
}

fn is_intact(folder: &Path, contents: &Contents) -> bool {
    let is_same = |(path, &(bytes, is_executable)): (&PathBuf, &(&[u8], bool))| {
        let file = folder.join(path);
        let Ok(found) = file.symlink_metadata() else { return false };
        let has_mode = cfg!(not(unix)) || disk::is_executable(&found) == is_executable;
        found.is_file()
            && has_mode
            && found.len() == bytes.len() as u64
            && fs::read(file).is_ok_and(|read| read == bytes)
    };
    contents.iter().all(is_same)
        && has_nothing_else(folder, Path::new(""), contents).unwrap_or(false)
}

/// An added file could stand in for a module that a script imports.
fn has_nothing_else(folder: &Path, under: &Path, contents: &Contents) -> io::Result<bool> {
    for entry in fs::read_dir(folder.join(under))? {
        let entry = entry?;
        let path = under.join(entry.file_name());
        let is_expected = entry
            .file_name()
            .to_str()
            .is_some_and(|name| name == MARK || Litter::is_by_product(name))
            || contents.contains_key(&path)
            || entry.file_type()?.is_dir() && has_nothing_else(folder, &path, contents)?;
        if !is_expected {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Removes the copies that nobody holds: all but the newest of `name`, and any that lay long unused.
fn prune(root: &Path, name: &str, newest_first: &[(String, Duration)]) {
    let mut has_spare = false;
    let held = in_use(root);
    for (copy, idle) in newest_first {
        let is_surplus =
            copy.split('.').next() == Some(name) && std::mem::replace(&mut has_spare, true);
        let is_held = || held.contains(copy) || is_locked(&root.join(copy).join(MARK));
        if (is_surplus || *idle > LONGEST_IDLE) && !is_held() {
            // What cannot be removed now is tried again with the next new copy.
            let _ = fs::remove_dir_all(root.join(copy));
        }
    }
}
