//! Code that came with the program.
//!
//! It is found by its source, never by its name, so code of an older kernel cannot be found at all.

use crate::jit::Source;
use kernel_compiler::directives::without_locations;
use kernel_driver::{Format, Gpu, Image};
use kernel_support::digest::Digest;
use kernel_support::sort_by_key;
use std::cmp::Reverse;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

/// One variant of one kernel, in one format.
#[derive(Clone)]
pub(crate) struct Shipped {
    /// The kernel's name, for messages.
    pub name: String,
    /// Whether it is for particular launches, and not one of the standard variants.
    pub is_specialised: bool,
    pub fingerprint: Digest,
    pub format: Format,
    pub image: Arc<Image>,
}

/// In the order of their fingerprints.
static INSTALLED: RwLock<Vec<Shipped>> = RwLock::new(Vec::new());

impl Source<'_> {
    /// Stands for what the source means. Where its Rust was written is left out: that changes with
    /// the folder of a build, and only debuggers see it, as a panic's place is looked up by the host.
    pub fn fingerprint(&self) -> Digest {
        let lines = without_locations(self.text());
        // A release can change the compilers' options.
        let parts = [env!("CARGO_PKG_VERSION")].into_iter().chain(lines).map(str::as_bytes);
        Digest::of(&parts.collect::<Vec<_>>())
    }
}

impl Shipped {
    fn obstacle(&self, gpu: &Gpu) -> Option<String> {
        self.format.obstacle(gpu.arch(), gpu.driver_version())
    }
}

/// # Safety
/// Each image is what a compiler made of the source that has its fingerprint.
pub(crate) unsafe fn install(all: &[Shipped]) {
    let mut installed = INSTALLED.write().unwrap_or_else(PoisonError::into_inner);
    let mut all = all.to_vec();
    sort_by_key(&mut all, |code| code.fingerprint);
    installed
        .retain(|old| of_source(&all, old.fingerprint).iter().all(|new| new.format != old.format));
    installed.append(&mut all);
    sort_by_key(&mut installed, |code| code.fingerprint);
}

pub(crate) fn of_source(sorted: &[Shipped], fingerprint: Digest) -> &[Shipped] {
    let rest = &sorted[sorted.partition_point(|code| code.fingerprint < fingerprint)..];
    &rest[..rest.partition_point(|code| code.fingerprint == fingerprint)]
}

fn installed() -> RwLockReadGuard<'static, Vec<Shipped>> {
    INSTALLED.read().unwrap_or_else(PoisonError::into_inner)
}

/// The code of this source that should run on this GPU, the best first.
pub(super) fn find(source: &Source, gpu: &Gpu) -> Vec<Shipped> {
    let installed = installed();
    // Most programs ship nothing, and need not pay for a fingerprint.
    let all = if installed.is_empty() { &[] } else { of_source(&installed, source.fingerprint()) };
    let suited = all.iter().filter(|code| code.obstacle(gpu).is_none());
    let mut suited: Vec<_> = suited.cloned().collect();
    sort_by_key(&mut suited, |code| Reverse(code.format.merit()));
    suited
}

/// Whether there is code for this GPU of a kernel with this name. It may be stale.
pub(crate) fn is_shipped(gpu: &Gpu, name: &str) -> bool {
    installed().iter().any(|code| code.name == name && code.obstacle(gpu).is_none())
}

/// Whether [`Source::load_if_compiled`] could find a specialised variant of a kernel with this name.
/// If not, there is no point in generating its C++ to look for.
pub(crate) fn may_have_variant(gpu: &Gpu, name: &str) -> bool {
    gpu.known_target().is_some()
        || installed().iter().any(|code| code.is_specialised && code.name == name)
}

/// Whether there is any code for this GPU.
pub(crate) fn serves(gpu: &Gpu) -> bool {
    installed().iter().any(|code| code.obstacle(gpu).is_none())
}

/// What keeps code from this GPU, if anything does.
pub(crate) fn obstacles(gpu: &Gpu) -> Option<String> {
    list_obstacles(installed().iter(), gpu)
}

fn list_obstacles<'a>(all: impl Iterator<Item = &'a Shipped>, gpu: &Gpu) -> Option<String> {
    let mut obstacles = Vec::from_iter(all.filter_map(|code| code.obstacle(gpu)));
    sort_by_key(&mut obstacles, String::clone);
    obstacles.dedup();
    (!obstacles.is_empty()).then(|| format!("the exported code {}", obstacles.join(", and that ")))
}

/// Why [`find`] has nothing, if the program came with any code.
pub(super) fn why_missing(source: &Source, gpu: &Gpu) -> Option<String> {
    let installed = installed();
    if installed.is_empty() {
        return None;
    }
    if let current @ [_, ..] = of_source(&installed, source.fingerprint()) {
        return list_obstacles(current.iter(), gpu);
    }
    let namesakes = || installed.iter().filter(|code| code.name == source.name());
    if namesakes().any(|code| code.obstacle(gpu).is_none()) {
        return Some(STALE.into());
    }
    list_obstacles(namesakes(), gpu).or_else(|| Some(ABSENT.into()))
}

pub(crate) const STALE: &str = "the export is stale, or has only other instances of it\n  \
    help: export again from this build. Code changes with the kernel, its helpers, constants and \
    options, and between debug and release builds";

pub(crate) const ABSENT: &str = "it is not in the export\n  \
    help: export again, and name each instance of a generic kernel, as in `kernel!(f::<f32>)`";
