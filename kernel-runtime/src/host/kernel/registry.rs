//! The list of a program's kernels. `launch!` never needs it.

use crate::{Error, ErrorKind, Kernel, Result};
use kernel_support::sort_by_key;

inventory::collect!(Kernel);

/// Every kernel in the program that is not generic, ordered by module and name.
pub fn kernels() -> impl Iterator<Item = Kernel> {
    let mut all: Vec<Kernel> = inventory::iter::<Kernel>().copied().collect();
    sort_by_key(&mut all, |kernel| (kernel.module(), kernel.name(), kernel.location()));
    all.into_iter()
}

/// The one kernel with this name, or with a path that ends so, such as `filters::blur`.
///
/// # Errors
/// If there is none, or several. The message lists the candidates.
pub fn find_kernel(name: &str) -> Result<Kernel> {
    let (name, all) = (name.trim(), kernels().collect::<Vec<_>>());
    let matching = |test: &dyn Fn(String) -> bool| -> Vec<Kernel> {
        all.iter().copied().filter(|&kernel| test(path(kernel))).collect()
    };
    // A whole path wins, even if a longer one ends with it.
    let mut found = matching(&|path| path == name);
    if found.is_empty() {
        found = matching(&|path| path.ends_with(&format!("::{name}")));
    }
    let message = match found[..] {
        [kernel] => return Ok(kernel),
        [] => format!(
            "no kernel is named `{name}`; a generic one needs `kernel!`, and these are registered:{}",
            list(&all)
        ),
        _ => format!(
            "several kernels are named `{name}`; give more of the path, or use `kernel!`:{}",
            list(&found)
        ),
    };
    Err(Error::new(ErrorKind::KernelLookup, message))
}

fn path(kernel: Kernel) -> String {
    format!("{}::{}", kernel.module(), kernel.name())
}

fn list(kernels: &[Kernel]) -> String {
    const SHOWN: usize = 20;
    let lines =
        kernels.iter().map(|&kernel| format!("\n  {} at {}", path(kernel), kernel.location()));
    let mut text: String = lines.take(SHOWN).collect();
    if kernels.len() > SHOWN {
        text += &format!("\n  and {} more", kernels.len() - SHOWN);
    }
    text
}
