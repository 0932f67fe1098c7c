//! Paths with wildcards.

use kernel_support::sort_by_key;
use std::cmp::Reverse;
use std::fmt;
use std::path::{Path, PathBuf};

/// A folder, taken literally, and a path below it whose every part may hold one `*`.
pub struct Pattern {
    base: PathBuf,
    parts: Vec<String>,
}

impl Pattern {
    pub fn new(base: impl Into<PathBuf>, below: &str) -> Self {
        Self { base: base.into(), parts: Vec::new() }.join(below)
    }

    pub fn join(&self, below: &str) -> Self {
        let more = below.split('/').filter(|part| !part.is_empty()).map(String::from);
        Self { base: self.base.clone(), parts: self.parts.iter().cloned().chain(more).collect() }
    }

    /// The paths that exist and match, the highest version first.
    pub fn matches(&self) -> Vec<PathBuf> {
        let mut paths = vec![self.base.clone()];
        for part in &self.parts {
            paths = paths.iter().flat_map(|folder| children(folder, part)).collect();
        }
        paths.retain(|path| path.exists());
        paths
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut path = self.base.clone();
        path.extend(&self.parts);
        path.display().fmt(f)
    }
}

fn children(folder: &Path, part: &str) -> Vec<PathBuf> {
    let Some((start, end)) = part.split_once('*') else {
        return vec![folder.join(part)];
    };
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> = entries
        .filter_map(|entry| entry.file_name().into_string().ok())
        .filter(|name| name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)))
        .collect();
    // A name with no version, such as `cuda` beside `cuda-12.9`, is the one that the user chose.
    sort_by_key(&mut names, |name| {
        let version = numbers_in(name);
        (!version.is_empty(), Reverse(version), name.clone())
    });
    names.iter().map(|name| folder.join(name)).collect()
}

fn numbers_in(name: &str) -> Vec<u64> {
    name.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_unversioned_folder_comes_first_then_the_newest() {
        let root = tempfile::tempdir().unwrap();
        let expected = ["cuda", "cuda-13.0", "cuda-12.10", "cuda-12.9"];
        let expected = expected.map(|name| root.path().join(name).join("lib"));
        for folder in expected.iter().chain([&root.path().join("other/lib")]) {
            std::fs::create_dir_all(folder).unwrap();
        }
        std::fs::create_dir(root.path().join("cuda-14")).unwrap();
        assert_eq!(Pattern::new(root.path(), "cuda*/lib").matches(), expected);
    }

    #[test]
    fn a_star_in_the_users_folder_is_no_wildcard() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("cuda/lib")).unwrap();
        assert!(Pattern::new(root.path().join("cu*"), "lib").matches().is_empty());
    }
}
