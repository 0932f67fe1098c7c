//! Makes a test of each Rust block in the README and in every page under `docs`.
//!
//! Doctests would be compiled again for each backend and each run, and need hidden lines.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The blocks that are not Rust.
const OTHER_LANGUAGES: [&str; 4] = ["cpp", "sh", "text", "toml"];

fn main() {
    let out = PathBuf::from(env::var_os("OUT_DIR").unwrap());
    let mut pages = vec![PathBuf::from("../../README.md")];
    find_pages(Path::new(".."), &mut pages);
    println!("cargo::rerun-if-changed=../../README.md\ncargo::rerun-if-changed=..");

    write_if_changed(&out.join("paths.rs"), &format!("{pages:?}"));
    let mut modules = String::new();
    for page in pages {
        let words = page.with_extension("").to_string_lossy().to_lowercase();
        let name = words.trim_start_matches(['.', '/', '\\']).replace(['/', '\\', '-'], "_");
        let file = out.join(format!("{name}.md.rs"));
        write_if_changed(&file, &tests_of(&page));
        modules += &format!("#[path = {file:?}] mod {name};\n");
    }
    write_if_changed(&out.join("pages.rs"), &modules);
}

fn find_pages(folder: &Path, pages: &mut Vec<PathBuf>) {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        if path.is_dir() {
            find_pages(&path, pages);
        } else if path.extension().is_some_and(|extension| extension == "md") {
            pages.push(path);
        }
    }
}

/// A module for each block. Each line stays where it is in the page, so errors give its number.
fn tests_of(page: &Path) -> String {
    let text = fs::read_to_string(page).unwrap();
    let (mut lines, mut tests) = ((1..).zip(text.lines()), String::new());
    while let Some((number, line)) = lines.next() {
        if let Some(language) = line.trim_start().strip_prefix("```") {
            let inside = lines.by_ref().take_while(|(_, line)| line.trim_start() != "```");
            let code: String = inside.map(|(_, line)| format!("{line}\n")).collect();
            let test = "#[test] fn runs() { crate::succeeds(main); }";
            tests += &match language {
                "rust" if code.contains("#[test]") && !code.contains("fn main()") => {
                    format!("mod line_{number} {{\n{code}}}")
                }
                "rust" => format!("mod line_{number} {{\n{code}{test} }}"),
                "rust,needs_compiler" => {
                    format!(
                        "mod line_{number} {{\n{code}#[ignore = \"needs NVRTC and hipRTC\"] {test} }}"
                    )
                }
                _ if OTHER_LANGUAGES.contains(&language) => "\n".repeat(code.lines().count() + 1),
                _ => panic!("{}:{number}: no test for a block of `{language}`", page.display()),
            };
        }
        tests.push('\n');
    }
    tests
}

fn write_if_changed(file: &Path, text: &str) {
    if !fs::read_to_string(file).is_ok_and(|old| old == text) {
        fs::write(file, text).unwrap();
    }
}
