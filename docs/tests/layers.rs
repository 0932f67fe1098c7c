//! Each crate's top-level modules use only those that its `lib.rs` lists before them.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

const CRATES: [&str; 7] = [
    "kernel-macros",
    "kernel-runtime",
    "kernel-runtime/compiler",
    "kernel-runtime/driver",
    "kernel-runtime/support",
    "kernel-runtime/emulator",
    "kernel-runtime/fuzz",
];

/// What one top-level module says.
#[derive(Default)]
struct Module {
    /// The first word of each path from the crate's root.
    imports: BTreeSet<String>,
    types: BTreeSet<String>,
    functions: BTreeSet<String>,
    calls: BTreeSet<String>,
    /// Each inherent method, with its type.
    methods: BTreeSet<(String, String)>,
}

fn words(tokens: &[TokenTree]) -> Vec<String> {
    let word = |token: &TokenTree| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => "{}".into(),
        TokenTree::Group(_) => "()".into(),
        _ => token.to_string(),
    };
    tokens.iter().map(word).collect()
}

fn inside(token: &TokenTree) -> Vec<TokenTree> {
    if let TokenTree::Group(group) = token {
        group.stream().into_iter().collect()
    } else {
        Vec::new()
    }
}

impl Module {
    /// `depth` is how many `super`s lead from the tokens to the root, and `owner` the type of their impl.
    fn read(&mut self, tokens: &[TokenTree], depth: usize, owner: Option<&str>) {
        let all = words(tokens);
        let all = Vec::from_iter(all.iter().map(String::as_str));
        let to_root = ["super", ":", ":"].repeat(depth);
        let mut item = 0;
        for (at, token) in tokens.iter().enumerate() {
            let (before, rest) = all.split_at(at);
            // `$crate` is in a macro that users expand.
            let from_root =
                rest.strip_prefix(&["crate", ":", ":"]).filter(|_| before.last() != Some(&"$"));
            match from_root.or(rest.strip_prefix(&to_root[..])) {
                Some(path @ ["{}", ..]) => {
                    let list = words(&inside(&tokens[all.len() - path.len()]));
                    self.imports
                        .extend(list.split(|it| it == ",").filter_map(|it| it.first().cloned()));
                }
                Some([first, ..]) => _ = self.imports.insert(first.to_string()),
                _ => {}
            }
            match *rest {
                ["struct" | "enum", name, ..] => _ = self.types.insert(name.into()),
                ["fn", name, ..] => {
                    self.functions.insert(name.into());
                    self.methods.extend(owner.map(|owner| (owner.into(), name.into())));
                }
                [".", name, "()", ..] => _ = self.calls.insert(name.into()),
                [ty, ":", ":", name, ..] if ty.starts_with(char::is_uppercase) => {
                    self.calls.insert(name.into());
                }
                _ => {}
            }
            let is_module = matches!(before, [.., "mod", _]);
            self.read_group(token, depth + usize::from(is_module), &before[item..]);
            item = if matches!(rest[0], "{}" | ";") { at + 1 } else { item };
        }
    }

    fn read_group(&mut self, token: &TokenTree, depth: usize, head: &[&str]) {
        let mut nesting = 0;
        let outer = Vec::from_iter(head.iter().copied().filter(|&word| {
            nesting += i32::from(word == "<") - i32::from(word == ">");
            nesting == 0 && !["<", ">", "#", "()"].contains(&word)
        }));
        let owner = if let ["impl", name] | ["impl", name, "where", ..] = outer[..] {
            Some(name)
        } else {
            None
        };
        if let TokenTree::Group(_) = token {
            self.read(&inside(token), depth, owner);
        }
    }

    fn add(&mut self, path: &Path, depth: usize) {
        if path.is_dir() {
            for entry in path.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
                self.add(&entry, depth + usize::from(!entry.ends_with("mod.rs")));
            }
        } else if path.extension().is_some_and(|it| it == "rs") {
            self.read(&tokens_in(path), depth, None);
        }
    }
}

fn tokens_in(file: &Path) -> Vec<TokenTree> {
    fs::read_to_string(file).unwrap().parse::<TokenStream>().unwrap().into_iter().collect()
}

fn source_of(package: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(package).join("src")
}

/// Each use of a layer by one below it.
fn upward_uses(source: &Path) -> Vec<String> {
    let root = fs::read_to_string(source.join("lib.rs")).unwrap();
    let list = root.split_once("Layers, lowest first:").expect("no list of layers").1;
    let layers = Vec::from_iter(list.split('.').next().unwrap().split('`').skip(1).step_by(2));
    let root = tokens_in(&source.join("lib.rs"));
    // The module that each name at the root stands for, or is re-exported from.
    let (mut homes, mut declared) = (BTreeMap::new(), BTreeSet::new());
    for statement in root.split(|token| token.to_string() == ";") {
        match &Vec::from_iter(words(statement).iter().map(String::as_str))[..] {
            [.., "mod", name] => {
                homes.insert(name.to_string(), name.to_string());
                declared.insert(name.to_string());
            }
            all if let Some(at) = all.iter().position(|&word| word == "use") => {
                let last = &statement[statement.len() - 1..];
                let names = words(&[last, &inside(&last[0])].concat());
                for name in names.into_iter().filter(|it| !layers.contains(&it.as_str())) {
                    homes.insert(name, all[at + 1].into());
                }
            }
            _ => {}
        }
    }
    assert_eq!(
        declared,
        BTreeSet::from_iter(layers.iter().map(|it| it.to_string())),
        "in {}",
        source.display()
    );

    let modules = Vec::from_iter(layers.iter().map(|name| {
        let (mut module, path) = (Module::default(), source.join(name));
        module.add(&if path.is_dir() { path } else { path.with_extension("rs") }, 1);
        module
    }));
    let mut found = Vec::new();
    for (low, module) in modules.iter().enumerate() {
        let is_at_hand =
            |name: &String| modules[..=low].iter().any(|it| it.functions.contains(name));
        for (high, name) in modules.iter().zip(&layers).skip(low + 1) {
            let imports =
                module.imports.iter().filter(|it| homes.get(*it).is_some_and(|it| it == name));
            // A layer may add methods to a lower one's type, and calling those needs no import.
            let added = high.methods.iter().filter(|(ty, _)| !high.types.contains(ty));
            let called = added.filter(|(ty, it)| {
                module.calls.contains(it)
                    && !is_at_hand(it)
                    && (module.imports.contains(ty) || module.types.contains(ty))
            });
            let used = imports.chain(called.map(|(_, method)| method));
            found.extend(used.map(|item| format!("`{}` uses `{item}` of `{name}`", layers[low])));
        }
    }
    found
}

#[test]
fn modules_import_one_way() {
    for package in CRATES {
        assert_eq!(upward_uses(&source_of(package)), [""; 0], "in {package}");
    }
}

#[test]
fn each_way_of_reaching_upward_is_found() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("low")).unwrap();
    let write = |file: &str, text: &str| fs::write(folder.path().join(file), text).unwrap();
    write(
        "lib.rs",
        "//! Layers, lowest first: `low`, `high`.\nmod high; mod low; pub use high::{A, B};",
    );
    write("high.rs", "use crate::low::Low; impl<T: Copy> Low<T> { fn added(self) {} }");
    write("low/mod.rs", "struct Low; use super::A;");
    write(
        "low/inner.rs",
        "use crate::{B, low}; mod deep { fn f() { super::super::super::high::g(Low.added()) } }",
    );
    let expected = ["A", "B", "high", "added"].map(|it| format!("`low` uses `{it}` of `high`"));
    assert_eq!(upward_uses(folder.path()), expected);
}

/// The backends' own types are private to `backend`, so only these are left to look for.
#[test]
fn only_the_contract_asks_for_the_kind_of_backend() {
    fn search(path: &Path) {
        if path.is_dir() && !path.ends_with("backend/contract") {
            path.read_dir().unwrap().for_each(|entry| search(&entry.unwrap().path()));
        } else if path.is_file() {
            for line in fs::read_to_string(path).unwrap().lines().filter(|it| !it.contains("//")) {
                let tested = line.split_once("=>").map_or(line, |(pattern, _)| pattern);
                let is_test =
                    ["==", "!=", "=>", "match", "if let"].iter().any(|it| line.contains(it));
                let asks = tested.contains("Backend::") || tested.contains(".backend()");
                assert!(!(asks && is_test), "{}: {line}", path.display());
            }
        }
    }
    search(&source_of("kernel-runtime"));
}
