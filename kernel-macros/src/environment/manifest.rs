//! Finds the name that the user's `Cargo.toml` gives `kernel-runtime`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use toml_span::Value;

const PACKAGE: &str = "kernel-runtime";

/// A manifest that has been parsed.
struct Parsed {
    folder: PathBuf,
    text: String,
    name: Option<String>,
}

/// The runtime's name in the crate that is being compiled, unless that is the usual one.
pub fn other_name() -> Option<String> {
    // An editor keeps one process for many crates, and across edits of their manifests.
    static LAST: Mutex<Option<Parsed>> = Mutex::new(None);

    let folder = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR")?);
    let text = read(&folder)?;
    let mut last = LAST.lock().unwrap_or_else(PoisonError::into_inner);
    last.take_if(|parsed| parsed.folder != folder || parsed.text != text);
    let parsed = last.get_or_insert_with(|| {
        let name = name_in(&text, |root| workspace_manifest(&folder, root));
        Parsed { folder, text, name }
    });
    parsed.name.clone()
}

fn read(folder: &Path) -> Option<String> {
    fs::read_to_string(folder.join("Cargo.toml")).ok()
}

/// The manifest in `root`, if the package names one, or else the nearest with a `[workspace]`.
fn workspace_manifest(package: &Path, root: Option<&str>) -> Option<String> {
    let is_root = |text: &String| toml_span::parse(text).is_ok_and(|it| it.has_key("workspace"));
    package.join(root.unwrap_or_default()).ancestors().filter_map(read).find(is_root)
}

fn name_in(
    manifest: &str,
    workspace: impl FnOnce(Option<&str>) -> Option<String>,
) -> Option<String> {
    let manifest = toml_span::parse(manifest).ok()?;
    let targets = entries(manifest.pointer("/target")).map(|(_, target)| target);
    let dependencies: Vec<_> = [&manifest]
        .into_iter()
        .chain(targets)
        .flat_map(|it| ["/dependencies", "/dev-dependencies"].map(|list| it.pointer(list)))
        .flat_map(entries)
        .collect();
    if dependencies.iter().any(|(key, _)| key.replace('_', "-") == PACKAGE) {
        return None;
    }

    let workspace = workspace(manifest.pointer("/package/workspace").and_then(Value::as_str));
    let workspace = workspace.as_deref().and_then(|text| toml_span::parse(text).ok());
    let (key, _) = dependencies.into_iter().find(|(key, entry)| {
        let package = match entry.has_key("workspace") {
            true => workspace
                .as_ref()
                .and_then(|it| it.pointer(&format!("/workspace/dependencies/{key}/package"))),
            false => entry.pointer("/package"),
        };
        package.and_then(Value::as_str) == Some(PACKAGE)
    })?;
    Some(key.replace('-', "_"))
}

fn entries<'a>(table: Option<&'a Value<'a>>) -> impl Iterator<Item = (&'a str, &'a Value<'a>)> {
    table.and_then(Value::as_table).into_iter().flatten().map(|(key, value)| (&*key.name, value))
}

#[cfg(test)]
mod tests {
    const WORKSPACE: &str = r#"
        [workspace.dependencies]
        inherited = { package = "kernel-runtime", version = "1" }
        log = "1"
    "#;

    fn name(manifest: &str) -> Option<String> {
        super::name_in(manifest, |_| Some(WORKSPACE.into()))
    }

    #[test]
    fn every_way_to_rename_is_found() {
        for (manifest, expected) in [
            ("[dependencies]\ngpu = { package = 'kernel-runtime' }", "gpu"),
            ("[dependencies]\ngpu = {\n  package = 'kernel-runtime', # why\n}", "gpu"),
            ("[dependencies.my-gpu]\npackage = \"kernel-runtime\"", "my_gpu"),
            ("[target.'cfg(unix)'.dev-dependencies]\ngpu.package = 'kernel-runtime'", "gpu"),
            ("[dependencies]\na.workspace = true\ninherited.workspace = true", "inherited"),
        ] {
            assert_eq!(name(manifest).as_deref(), Some(expected), "{manifest}");
        }
    }

    #[test]
    fn the_usual_name_stays() {
        for manifest in [
            "[dependencies]\nkernel-runtime = '2'\nearlier = { package = 'kernel-runtime' }",
            "[dependencies]\nlog.workspace = true\ninherited = '1'",
            "[dependencies]\n# gpu = { package = 'kernel-runtime' }",
            "not a manifest",
        ] {
            assert_eq!(name(manifest), None, "{manifest}");
        }
    }
}
