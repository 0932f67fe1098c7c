//! One installed copy of NVRTC or hipRTC, which is loaded only if it has to be.

use super::{Arch, Mode, Output, hiprtc, memo, nvrtc};
use crate::Vendor;
use crate::search::Found;
use crate::sys::PerVendor;
use crate::sys::compiler::CompilerApi;
use kernel_support::digest::Digest;
use once_cell::sync::OnceCell;
use std::path::{Path, PathBuf};

const OWN_SYMBOL: PerVendor<&str> = PerVendor(["nvrtcCreateProgram", "hiprtcCreateProgram"]);

/// Once loaded, it stays so as long as the process lasts.
pub(super) struct Compiler {
    pub kind: Release,
    /// Its library, then any other that does its work.
    pub files: Vec<PathBuf>,
    /// Changes with any of the above, or with the files' contents.
    pub identity: Digest,
    pub api: OnceCell<Result<CompilerApi, String>>,
    /// The key of the memo that it is known from, if it has not been asked itself.
    pub memo: Option<Digest>,
}

#[derive(PartialEq)]
pub(super) enum Release {
    Nvrtc(nvrtc::Nvrtc),
    Hiprtc(hiprtc::Hiprtc),
}

impl Compiler {
    /// The `Err` continues a sentence that starts with the library's path.
    pub fn open(vendor: Vendor, found: Found) -> Result<Self, String> {
        let path = found.file(OWN_SYMBOL[vendor]);
        let library = &*Box::leak(Box::new(found.library));
        // SAFETY: the library has this vendor's name, and is never closed.
        let api = unsafe { CompilerApi::bind(vendor, library) };
        let (kind, helper) = match vendor {
            Vendor::Cuda => (Release::Nvrtc(nvrtc::Nvrtc::open(&api, &path)?), None),
            Vendor::Hip => {
                let (hiprtc, comgr) = hiprtc::Hiprtc::open(library, &path)?;
                (Release::Hiprtc(hiprtc), comgr)
            }
        };
        let files: Vec<_> = [path].into_iter().chain(helper).collect();
        let identity = memo::identity(&kind, &files);
        Ok(Self { kind, files, identity, api: OnceCell::with_value(Ok(api)), memo: None })
    }

    /// Its functions. This loads a compiler that is known only from a memo.
    pub fn api(&self) -> Result<&CompilerApi, String> {
        let load = || {
            let loaded = Self::open(self.vendor(), Found::open(self.path())?)?;
            let api = loaded.api.into_inner().filter(|_| loaded.kind == self.kind);
            api.ok_or("has changed since it was examined; start the program again")?
        };
        let forget = |why: String| {
            self.memo.iter().for_each(memo::forget);
            format!("{} {why}", self.path().display())
        };
        self.api.get_or_init(|| load().map_err(forget)).as_ref().map_err(String::clone)
    }

    pub fn vendor(&self) -> Vendor {
        match self.kind {
            Release::Nvrtc(_) => Vendor::Cuda,
            Release::Hiprtc(_) => Vendor::Hip,
        }
    }

    pub fn path(&self) -> &Path {
        &self.files[0]
    }

    pub fn title(&self) -> String {
        match &self.kind {
            Release::Nvrtc(nvrtc) => format!("NVRTC {}", nvrtc.version),
            Release::Hiprtc(_) => "hipRTC".into(),
        }
    }

    /// It is loaded, to be sure of it.
    pub fn describe(&self) -> String {
        let archs = match &self.kind {
            Release::Nvrtc(nvrtc) => {
                nvrtc.archs.iter().map(|number| format!("sm_{number}")).collect()
            }
            Release::Hiprtc(hiprtc) => hiprtc.archs.clone(),
        };
        let range = match &archs[..] {
            [] => "too old to use".into(),
            [only] => format!("for {only}"),
            [first, .., last] => {
                format!("for {} architectures from {first} to {last}", archs.len())
            }
        };
        // hipRTC tells its version only in the name of its real file.
        let file = self.path().canonicalize().unwrap_or_else(|_| self.path().into());
        self.api()
            .map_or_else(|why| why, |_| format!("{} ({}), {range}", self.title(), file.display()))
    }

    /// What it can produce for an architecture, or why it is of no use for it.
    pub fn output_for(&self, arch: &Arch, driver_version: Option<i32>) -> Result<Output, String> {
        let output = match &self.kind {
            Release::Nvrtc(nvrtc) => nvrtc.output_for(arch, driver_version),
            Release::Hiprtc(hiprtc) => hiprtc.output_for(arch),
        };
        output.map_err(|why| format!("{} ({}) {why}", self.title(), self.path().display()))
    }

    pub fn options(&self, output: &Output, source: &str) -> Vec<String> {
        match &self.kind {
            Release::Nvrtc(nvrtc) => nvrtc.options(output, source),
            Release::Hiprtc(_) => hiprtc::options(output, Mode::of(source)),
        }
    }
}
