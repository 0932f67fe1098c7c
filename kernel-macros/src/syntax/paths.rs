//! Paths, and the words that they are made of.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::{Path, PathArguments};

pub fn listed(list: &str, name: &impl ToString) -> bool {
    let name = name.to_string();
    list.split_ascii_whitespace().any(|listed| listed == name)
}

pub fn last(path: &Path) -> &Ident {
    &path.segments[path.segments.len() - 1].ident
}

/// The path as an import would have it.
pub fn without_arguments(path: &Path) -> Path {
    let mut path = path.clone();
    path.segments.iter_mut().for_each(|segment| segment.arguments = PathArguments::None);
    path
}

/// By convention, the name of a type, a constructor or a constant.
pub fn is_capitalised(name: &Ident) -> bool {
    name.unraw().to_string().trim_start_matches('_').starts_with(char::is_uppercase)
}

/// By convention, the name of a constant.
pub fn is_in_capitals(name: &Ident) -> bool {
    is_capitalised(name) && !name.unraw().to_string().contains(char::is_lowercase)
}

/// The word before the last: the `ptr` of `core::ptr::eq`.
pub fn qualifier(path: &Path) -> Option<&Ident> {
    path.segments.iter().nth_back(1).map(|segment| &segment.ident)
}

/// The names that an import brings in, and if `with_modules` those on the way. `None` is a glob.
pub fn imported(tree: &syn::UseTree, with_modules: bool) -> Vec<Option<&Ident>> {
    use syn::UseTree::{Glob, Group, Name, Path, Rename};
    match tree {
        Path(path) => {
            let module = with_modules.then_some(Some(&path.ident));
            module.into_iter().chain(imported(&path.tree, with_modules)).collect()
        }
        Name(syn::UseName { ident: name }) | Rename(syn::UseRename { rename: name, .. }) => {
            vec![Some(name)]
        }
        Group(group) => group.items.iter().flat_map(|it| imported(it, with_modules)).collect(),
        Glob(_) => vec![None],
    }
}
