//! How much memory this process may have. The crates that tell also raise the host's limit on open files.

use std::fs::read_to_string;
use std::path::Path;

/// The least of the machine's memory, the process's own limits, and those of its cgroups and their parents, as found
/// under `root`.
pub fn memory_bytes(root: &Path) -> Option<u64> {
    let text = |path: &str| read_to_string(root.join(path)).unwrap_or_default();
    let (machine, cgroups) = (text("proc/meminfo"), text("proc/self/cgroup"));
    let kilobytes = machine.strip_prefix("MemTotal:").and_then(|rest| rest.split_whitespace().next()?.parse().ok());
    let mut limits = Vec::from_iter(kilobytes.map(|kilobytes: u64| kilobytes << 10));
    for line in text("proc/self/limits").lines() {
        let soft = ["Max address space", "Max data size"].iter().find_map(|name| line.strip_prefix(name));
        limits.extend(soft.and_then(|rest| rest.split_whitespace().next()?.parse::<u64>().ok()));
    }
    for line in cgroups.lines() {
        let (mount, file, group) = match line.splitn(3, ':').collect::<Vec<_>>()[..] {
            [_, "", group] => ("", "memory.max", group),
            [_, "memory", group] => ("/memory", "memory.limit_in_bytes", group),
            _ => continue,
        };
        let limit = |group: &Path| text(&format!("sys/fs/cgroup{mount}{}/{file}", group.display())).trim().parse().ok();
        limits.extend(Path::new(group).ancestors().filter_map::<u64, _>(limit));
    }
    limits.into_iter().min()
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_tightest_limit_counts() {
        let root = tempfile::tempdir().unwrap();
        let with = |path: &str, text: &str| {
            let path = root.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).and_then(|()| std::fs::write(path, text)).unwrap();
            super::memory_bytes(root.path())
        };
        assert_eq!(with("proc/self/cgroup", "4:memory:/old\n0::/jobs/7\n"), None);
        assert_eq!(with("proc/meminfo", "MemTotal:    8 kB\nMemFree: 1 kB\n"), Some(8192));
        assert_eq!(with("sys/fs/cgroup/jobs/7/memory.max", "max\n"), Some(8192));
        assert_eq!(with("sys/fs/cgroup/jobs/memory.max", "5000\n"), Some(5000));
        assert_eq!(with("sys/fs/cgroup/memory/memory.limit_in_bytes", "4000\n"), Some(4000));
        let limits = "Max data size  unlimited  unlimited  bytes\nMax address space  3000  unlimited  bytes\n";
        assert_eq!(with("proc/self/limits", limits), Some(3000));
    }
}
