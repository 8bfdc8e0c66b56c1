//! Writes that happen wholly or not at all: a temporary file beside the target, then a rename.
//!
//! Where the system allows, the temporary file has no name until it is whole, so even a kill leaves nothing.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{self, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use atomic_write_file::AtomicWriteFile;
#[cfg(unix)]
use atomic_write_file::unix::OpenOptionsExt;
use parking_lot::Mutex;

use crate::error::{Error, Result, refuse};

/// The temporary file of each [`AtomicFile`], kept where a signal can drop it, which removes it.
static UNFINISHED: Mutex<BTreeMap<u64, AtomicWriteFile>> = Mutex::new(BTreeMap::new());

thread_local! {
    /// Within [`hold`], the whole files that wait for their names.
    static HELD: RefCell<Option<Vec<AtomicFile>>> = const { RefCell::new(None) };
}

/// Gives the files that `write` writes their names only once all are whole. If it fails, no old file changes.
pub(crate) fn together<T>(write: impl FnOnce() -> Result<T>) -> Result<T> {
    let (result, files) = hold(write)?;
    files.commit().map(|()| result)
}

/// Runs `write`, but leaves it to the caller to commit the files that it writes.
pub(crate) fn hold<T>(write: impl FnOnce() -> Result<T>) -> Result<(T, Held)> {
    let outer = HELD.replace(Some(Vec::new()));
    let result = write();
    let files = Held(HELD.replace(outer).unwrap_or_default());
    Ok((result?, files))
}

/// Files that are whole and on the disk, and have no names yet.
#[derive(Default)]
pub(crate) struct Held(Vec<AtomicFile>);

impl Held {
    pub(crate) fn commit(mut self) -> Result<()> {
        HELD.with_borrow_mut(|outer| outer.as_mut().map(|outer| outer.append(&mut self.0)));
        // Under one lock, so that a signal comes before all of the renames or after them.
        let mut unfinished = UNFINISHED.lock();
        self.0.iter().try_for_each(|file| {
            unfinished.remove(&file.key).ok_or(Error::Interrupted)?.commit().map_err(Error::io(&file.path))
        })
    }

    /// Whether any would replace a file that has other bytes.
    pub(crate) fn would_change_a_file(&mut self) -> bool {
        self.0.iter_mut().any(|file| {
            let (Ok(old), new) = (File::open(&file.path), file.writer.get_mut()) else { return false };
            let bytes = |file| BufReader::new(file).bytes().map_while(io::Result::ok);
            new.rewind().is_err() || !bytes(&old).eq(bytes(new))
        })
    }
}

/// Replaces `path` by what `fill` writes. On any failure the old file is untouched.
pub(crate) fn write(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    fill(&mut file).map_err(Error::io(path))?;
    file.commit()
}

/// Proves that `path` can be written, so that long work is not lost to a mistyped folder or a full disk.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    let mut file = AtomicFile::create(path)?;
    file.write_all(&[0]).and_then(|()| file.flush()).map_err(Error::io(path))
}

/// Removes every half-written file, for a process about to end. No write can begin while the result is held.
pub(crate) fn abandon_all() -> impl Sized {
    let mut unfinished = UNFINISHED.lock();
    unfinished.clear();
    unfinished
}

/// The one name of the file that `path` leads to, whether or not that exists yet.
pub(crate) fn resolve(path: &Path) -> PathBuf {
    /// As many as Linux follows. More are a loop, which opening the file reports.
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(folder_of(link).join(fs::read_link(link).ok()?));
    let end =
        std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default();
    match (fs::canonicalize(folder_of(&end)), end.file_name()) {
        (Ok(folder), Some(name)) => folder.join(name),
        _ => end,
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

/// A file that appears under its name only on [`commit`](Self::commit), for writers that stream.
pub(crate) struct AtomicFile {
    path: PathBuf,
    writer: BufWriter<File>,
    /// Its key in [`UNFINISHED`].
    key: u64,
}

impl AtomicFile {
    pub(crate) fn create(path: &Path) -> Result<Self> {
        static NEXT_KEY: AtomicU64 = AtomicU64::new(0);
        // A symbolic link stays one: it is the file that it leads to that is replaced.
        let (old_permissions, target) = (permissions_to_keep(path)?, resolve(path));
        let folder = folder_of(&target);
        if !folder.is_dir() {
            refuse!("{}: the folder {} does not exist; create it first", path.display(), folder.display());
        }
        // The temporary name is 8 bytes longer, and is first used when all the work is done.
        if target.file_name().is_some_and(|name| name.len() > 255 - 8) {
            refuse!("{}: the name is too long; keep it to 247 bytes", path.display());
        }
        let mut options = AtomicWriteFile::options();
        options.read(true);
        // The crate would give up on a file system that keeps no permissions.
        #[cfg(unix)]
        options.preserve_mode(false).preserve_owner(false);
        let mut unfinished = UNFINISHED.lock();
        let temporary = options.open(&target).map_err(Error::io(path))?;
        let file = temporary.try_clone().map_err(Error::io(path))?;
        if let Some(permissions) = old_permissions {
            let _ = file.set_permissions(permissions);
        }
        let key = NEXT_KEY.fetch_add(1, Ordering::Relaxed);
        unfinished.insert(key, temporary);
        Ok(Self { path: path.to_owned(), writer: BufWriter::new(file), key })
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        // The slow part comes before the lock, for which a signal would have to wait.
        self.writer.flush().and_then(|()| self.writer.get_ref().sync_all()).map_err(Error::io(&self.path))?;
        Held(vec![self]).commit()
    }
}

impl Drop for AtomicFile {
    fn drop(&mut self) {
        UNFINISHED.lock().remove(&self.key);
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }
}

/// Those of the file now at `path`, if there is one and it may be replaced.
fn permissions_to_keep(path: &Path) -> Result<Option<fs::Permissions>> {
    let names_a_folder = path.to_string_lossy().ends_with(path::is_separator) || path.file_name().is_none();
    match fs::metadata(path) {
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(Error::io(path)(error)),
        Err(_) if !names_a_folder => Ok(None),
        Ok(old) if old.is_file() => {
            // A rename needs only the folder's permission, so it would replace a file that its owner has protected.
            if old.permissions().readonly() {
                refuse!("{}: this file is read-only; name another, or make it writable", path.display());
            }
            File::options().write(true).open(path).map_err(Error::io(path))?;
            Ok(Some(old.permissions()))
        }
        _ => refuse!("{}: this is a folder or a device; name an ordinary file", path.display()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_commit_changes_the_folder() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("result.txt");
        let state = || (fs::read_to_string(&path).unwrap(), fs::read_dir(folder.path()).unwrap().count());
        let written = || {
            let mut file = AtomicFile::create(&path).unwrap();
            file.write_all(b"new").and_then(|()| file.flush()).unwrap();
            file
        };
        fs::write(&path, "old").unwrap();
        drop(written());
        assert_eq!(state(), ("old".into(), 1));
        written().commit().unwrap();
        assert_eq!(state(), ("new".into(), 1));
    }

    #[test]
    fn a_path_that_the_rename_would_fail_on_or_should_not_touch_is_refused_at_first() {
        let folder = tempfile::tempdir().unwrap();
        let complaint = |name: &str| check_writable(&folder.path().join(name)).unwrap_err().to_string();
        assert!(complaint("absent/x.npy").contains("absent does not exist"));
        assert!(complaint(".").contains("is a folder") && complaint("x.npy/").contains("is a folder"));
        assert!(complaint(&"long".repeat(100)).contains("longlong"));
        assert!(complaint(&"n".repeat(248)).contains("too long"));
        write(&folder.path().join("n".repeat(247)), |_| Ok(())).unwrap();

        let protected = File::create(folder.path().join("protected")).unwrap();
        let mut permissions = protected.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        protected.set_permissions(permissions).unwrap();
        assert!(complaint("protected").contains("read-only"));
    }

    #[test]
    #[cfg(unix)]
    fn a_link_stays_a_link_and_a_private_file_stays_private() {
        use std::os::unix::fs::{PermissionsExt, symlink};

        let folder = tempfile::tempdir().unwrap();
        let [link, file] = ["link", "file"].map(|name| folder.path().join(name));
        symlink("file", &link).unwrap();
        write(&link, |out| out.write_all(b"first")).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
        write(&link, |out| out.write_all(b"second")).unwrap();
        assert!(link.is_symlink());
        assert_eq!(fs::read(&file).unwrap(), b"second");
        assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    }
}
