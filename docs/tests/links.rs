//! The links between pages.

use std::fs;
use std::path::{Path, PathBuf};

/// The README, and then the manual.
const PAGES: &[&str] = &include!(concat!(env!("OUT_DIR"), "/paths.rs"));

fn resolved(path: impl AsRef<Path>) -> Option<PathBuf> {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path).canonicalize().ok()
}

/// Each link to a file, as it is written, with that file if it exists.
fn links(page: &str) -> Vec<(String, Option<PathBuf>)> {
    let page = resolved(page).unwrap();
    let text = fs::read_to_string(&page).unwrap();
    let prose: String =
        text.split("```").step_by(2).flat_map(|it| it.split('`').step_by(2)).collect();
    let targets = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
    let file = |target: &str| match target.split('#').next() {
        Some("") | None => Some(page.clone()),
        Some(path) => resolved(page.with_file_name(path)),
    };
    targets.filter(|it| !it.contains("://")).map(|it| (it.to_owned(), file(it))).collect()
}

fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap();
    text.lines().filter(|line| line.starts_with('#')).any(|line| {
        let words = line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|it: char| !it.is_alphanumeric() && it != '-' && it != '_', "") == anchor
    })
}

#[test]
fn every_link_leads_somewhere() {
    let mut broken = Vec::new();
    for page in PAGES {
        for (target, file) in links(page) {
            let anchor = target.split_once('#').map(|(_, anchor)| anchor);
            if !file.is_some_and(|file| anchor.is_none_or(|anchor| has_heading(&file, anchor))) {
                broken.push(format!("{page}: {target}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}

#[test]
fn the_readme_lists_every_page() {
    let [readme, manual @ ..] = PAGES else { panic!("no pages") };
    let listed: Vec<_> = links(readme).into_iter().map(|(_, file)| file).collect();
    let missing: Vec<_> = manual.iter().filter(|page| !listed.contains(&resolved(page))).collect();
    assert!(missing.is_empty(), "{missing:?}");
}
