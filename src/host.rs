//! What the host allows this process. Only Linux tells; elsewhere no limit is known.

use std::fs;
use std::path::Path;

use procfs_core::process::{Limit, LimitValue, Limits, Status};
use procfs_core::{FromRead, Meminfo, ProcessCGroups};

use crate::error::{Result, refuse};

/// Whether the process was started with this signal ignored, as `nohup` does. None if that is not known.
#[cfg(unix)]
pub(crate) fn ignores_signal(signal: i32) -> Option<bool> {
    Some(Status::from_file("/proc/self/status").ok()?.sigign >> (signal - 1) & 1 == 1)
}

/// The memory that the process can still take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct FreeMemory {
    pub(crate) bytes: u64,
    /// What sets that.
    limit: &'static str,
}

impl FreeMemory {
    /// The least that the machine, the process's control groups and its `ulimit` leave.
    pub(crate) fn now() -> Option<Self> {
        let machine = Meminfo::from_file("/proc/meminfo").ok();
        let swap = machine.as_ref().map_or(0, |machine| machine.swap_free);
        let (limits, status) =
            (Limits::from_file("/proc/self/limits").ok(), Status::from_file("/proc/self/status").ok());
        let left = |limit: fn(&Limits) -> &Limit, kibibytes: fn(&Status) -> Option<u64>| {
            let LimitValue::Value(most) = limit(limits.as_ref()?).soft_limit else { return None };
            Some(most.saturating_sub(status.as_ref().and_then(kibibytes).unwrap_or(0) << 10))
        };
        let all = [
            (machine.and_then(|machine| Some(machine.mem_available? + swap)), "this machine"),
            (left_by_control_groups().map(|bytes| bytes.saturating_add(swap)), "this container or job"),
            (left(|limits| &limits.max_address_space, |status| status.vmsize), "`ulimit -v`"),
            (left(|limits| &limits.max_data_size, |status| status.vmdata), "`ulimit -d`"),
        ];
        all.into_iter().filter_map(|(bytes, limit)| Some(Self { bytes: bytes?, limit })).min()
    }

    /// A clause that says why `bytes` more do not fit, if they do not.
    pub(crate) fn shortage(self, bytes: u64) -> Option<String> {
        let (need, free) = (bytes.div_ceil(1 << 20), self.bytes >> 20);
        (bytes > self.bytes)
            .then(|| format!("needs about {need} MiB of memory, and {} leaves {free} MiB", self.limit))
    }
}

/// Refuses `what` if the host cannot spare `bytes` for it. Linux would promise them, and kill the process later.
pub(crate) fn require_memory(bytes: u64, what: impl std::fmt::Display) -> Result<()> {
    /// Less than this is not worth the asking.
    const TRIFLE: u64 = 1 << 20;
    match (bytes > TRIFLE).then(FreeMemory::now).flatten().and_then(|free| free.shortage(bytes)) {
        Some(shortage) => refuse!("{what} {shortage}; use a smaller size, or more memory"),
        None => Ok(()),
    }
}

/// `vec![value; count]` for a size that a user chose, where failure must be an error about `what` and not an abort.
pub(crate) fn filled<T: Clone>(count: usize, value: T, what: &str) -> Result<Vec<T>> {
    require_memory(count as u64 * size_of::<T>() as u64, what)?;
    let mut values = Vec::new();
    if values.try_reserve_exact(count).is_err() {
        let gibibytes = count as f64 * size_of::<T>() as f64 / f64::from(1 << 30);
        refuse!("this machine cannot spare the {gibibytes:.1} GiB that {what} needs; use a smaller size");
    }
    values.resize(count, value);
    Ok(values)
}

/// Starts the CPU path's threads. Their stacks and heaps take memory, which a forecast must count as gone.
pub(crate) fn start_threads() -> Result<()> {
    // Only an error with a cause is a failure. The other says that they are running already.
    if let Err(error) = rayon::ThreadPoolBuilder::new().build_global()
        && let Some(cause) = std::error::Error::source(&error)
    {
        refuse!(
            "the host has no room for more threads ({cause}); set RAYON_NUM_THREADS lower, or give it more memory"
        );
    }
    rayon::broadcast(|_| ());
    Ok(())
}

fn left_by_control_groups() -> Option<u64> {
    let groups = ProcessCGroups::from_file("/proc/self/cgroup").ok()?;
    groups
        .0
        .iter()
        .filter_map(|group| left_by_group(Path::new("/sys/fs/cgroup"), &group.controllers, &group.pathname))
        .min()
}

/// A batch system puts its limit on a group above the process's own. Cached files do not count, as they give way.
fn left_by_group(mount: &Path, controllers: &[String], group: &str) -> Option<u64> {
    // Version 2 names no controller.
    let (top, limit_file, used_key) = match controllers {
        [] => (mount.to_owned(), "memory.max", "anon "),
        _ if controllers.iter().any(|name| name == "memory") => {
            (mount.join("memory"), "memory.limit_in_bytes", "total_rss ")
        }
        _ => return None,
    };
    let left = |group: &Path| {
        let read = |name| fs::read_to_string(top.join(group).join(name)).ok();
        let limit: u64 = read(limit_file)?.trim().parse().ok()?;
        let used = read("memory.stat")?.lines().find_map(|line| line.strip_prefix(used_key)?.parse().ok())?;
        Some(limit.saturating_sub(used))
    };
    Path::new(group.trim_start_matches('/')).ancestors().filter_map(left).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tightest_group_above_the_process_counts_in_both_versions() {
        let mount = tempfile::tempdir().unwrap();
        let group = |name: &str, file: &str, limit: &str, stat: &str| {
            let folder = mount.path().join(name);
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join(file), limit).unwrap();
            fs::write(folder.join("memory.stat"), stat).unwrap();
        };
        group("job", "memory.max", "1000\n", "file 500\nanon 300\n");
        group("job/step", "memory.max", "max\n", "anon 100\n");
        group("memory", "memory.limit_in_bytes", "2000\n", "rss 1\ntotal_rss 50\n");
        assert_eq!(left_by_group(mount.path(), &[], "/job/step"), Some(700));
        assert_eq!(left_by_group(mount.path(), &["memory".into()], "/outside/the/container"), Some(1950));
        assert_eq!(left_by_group(mount.path(), &["cpu".into()], "/job"), None);
    }
}
