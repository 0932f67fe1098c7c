//! Reads the line tables that the real compilers make, for a program that is built here.

use super::child::printed;
use crate::common::assert_mentions;
use kernel_runtime::prelude::*;
use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const FOLDER: &str = "a b \"c\" \\d é日 ??";
const HELPERS_FILE: &str = "h \"q\" \\n ü.rs";
/// How many helpers call each other, in a tree.
const MANY: usize = 200;

/// Each line that must be in the table ends in this.
const MARK: &str = "// here";

const MAIN: &str = r#"
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn probe(inputs: &[f32], outputs: &mut [f32]) {
    let i = global_idx().x;
    let scale = |value: f32| {
        value - 1.25 // here
    };
    let near = helpers::inlined(scale(inputs[i])) + helpers::apart(inputs[0]); // here
    let interesting = member::Wave(near).height() + dependency::cube(near); // here
    outputs[i] = helpers::link_0(interesting); // here
    if i == 9 {
        println!("{inputs:?}"); // here
    }
}

fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    let code = kernel!(probe).compile(&arguments[1]).unwrap_or_else(|error| panic!("{error}"));
    std::fs::write(&arguments[2], code.binary()).unwrap();
}
"#;

const HELPERS: &str = "
use kernel_runtime::prelude::*;

#[gpu_device]
#[inline(always)]
pub fn inlined<T: std::ops::Div<Output = T> + Copy + From<u8>>(value: T) -> T {
    T::from(3) / value // here
}

#[gpu_device]
#[inline(never)]
pub fn apart(value: f32) -> f32 {
    value * value // here
}
";

const MEMBER: &str = "
#[kernel_runtime::gpu_device]
pub struct Wave(pub f32);

#[kernel_runtime::gpu_device]
impl Wave {
    pub fn height(&self) -> f32 {
        self.0 * 7.5 // here
    }
}
";

const DEPENDENCY: &str = "
#[kernel_runtime::gpu_device]
pub fn cube<T: std::ops::Mul<Output = T> + Copy>(value: T) -> T {
    value * value * value // here
}
";

type Lines = BTreeSet<(PathBuf, usize)>;

/// Three crates, built as Cargo builds them: members by relative paths, and others by absolute ones.
struct Project {
    root: tempfile::TempDir,
    marked: Lines,
}

impl Project {
    fn build(flags: impl Fn(&Path) -> Vec<String>) -> Self {
        let mut project = Self { root: tempfile::tempdir().unwrap(), marked: Lines::new() };
        let root = project.root.path().canonicalize().unwrap();
        let (workspace, dependency) = (root.join(FOLDER), root.join("dépendance/root.rs"));
        let links = (0..MANY).map(|n| {
            let callees = [2 * n + 1, 2 * n + 2].into_iter().filter(|&callee| callee < MANY);
            let value = callees.fold("x".into(), |x: String, callee| format!("link_{callee}({x})"));
            format!(
                "#[gpu_device]\npub fn link_{n}(x: f32) -> f32 {{\n{value} * {n}.25 {MARK}\n}}\n"
            )
        });
        let helpers = HELPERS.to_owned() + &links.collect::<String>();
        project.write(&dependency, DEPENDENCY);
        project.write(&workspace.join("member/lib.rs"), MEMBER);
        project.write(&workspace.join("src").join(HELPERS_FILE), &helpers);
        let main = format!("#[path = {HELPERS_FILE:?}] mod helpers;{MAIN}");
        project.write(&workspace.join("src/main.rs"), &main);

        let built = std::env::current_exe().unwrap().with_file_name("");
        let rustc = |file: &Path, more: &str| {
            let mut rustc = Command::new("rustc");
            rustc.current_dir(&workspace).arg(file).args(more.split(' ')).args(flags(&root));
            rustc.args(["--edition=2024", "-Cdebug-assertions=no", "-L", "..", "--out-dir", ".."]);
            let runtime = format!("--extern=kernel_runtime={}", runtime_in(&built).display());
            run(rustc.arg("-L").arg(&built).arg(runtime));
        };
        rustc(&dependency, "--crate-type=lib --crate-name=dependency");
        rustc(Path::new("member/lib.rs"), "--crate-type=lib --crate-name=member");
        rustc(Path::new("src/main.rs"), "--extern=member --extern=dependency");
        project
    }

    fn write(&mut self, file: &Path, text: &str) {
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, text).unwrap();
        let marked = (1..).zip(text.lines()).filter(|(_, line)| line.ends_with(MARK));
        self.marked.extend(marked.map(|(number, _)| (file.into(), number)));
    }

    /// Runs the program from an awkward folder that is not the one it was built in.
    fn compile(&self, arch: &str, debug_info: &str) -> PathBuf {
        let root = self.root.path();
        let code = root.join(format!("{arch}.{debug_info}"));
        let mut program = Command::new(root.join("main"));
        program.current_dir(root.join(FOLDER).join("member")).arg(arch).arg(&code);
        run(program.env("GPU_KERNEL_DEBUG_INFO", debug_info).env("GPU_KERNEL_CACHE_DIR", root));
        code
    }
}

/// The latest build of the runtime.
fn runtime_in(folder: &Path) -> PathBuf {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let builds = files.filter(|file| {
        let name = file.file_name().unwrap().to_string_lossy();
        name.starts_with("libkernel_runtime-") && name.ends_with(".rlib")
    });
    builds.max_by_key(|file| file.metadata().unwrap().modified().unwrap()).unwrap()
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

fn readelf(option: &str, code: &Path) -> String {
    run(Command::new("readelf").env("LC_ALL", "C.UTF-8").args(["--wide", option]).arg(code))
}

/// Each file and line that some instruction belongs to.
fn lines_in(code: &Path) -> Lines {
    let table = readelf("--debug-dump=decodedline", code);
    let heading = |row: &str| row.trim_start_matches("CU: ").strip_suffix(':').map(PathBuf::from);
    // Rows of the first file come before its heading, so each is matched by its file's name.
    let files: Vec<_> = table.lines().filter_map(heading).collect();
    let lines = table.lines().filter_map(|row| {
        let mut words = row.split_once(" 0x")?.0.trim_end().rsplitn(2, ' ');
        let (number, name) = (words.next()?.parse().ok()?, words.next()?.trim_end());
        Some((files.iter().find(|file| file.ends_with(name))?.clone(), number))
    });
    lines.collect()
}

fn check(archs: &[&str]) {
    let project = Project::build(|_| Vec::new());
    for (arch, debug_info) in archs.iter().flat_map(|arch| [(arch, "lines"), (arch, " Full")]) {
        let code = project.compile(arch, debug_info);
        let found = lines_in(&code);
        let missing: Vec<_> = project.marked.difference(&found).collect();
        assert!(missing.is_empty(), "{arch} with {debug_info} lacks {missing:?}, in {found:?}");
        for (file, _) in found.iter().filter(|(file, _)| file.extension() == Some("rs".as_ref())) {
            assert!(file.is_absolute() && file.is_file(), "{file:?} cannot be opened");
        }
        let has_variables = readelf("--debug-dump=info", &code).contains("interesting");
        assert_eq!(has_variables, debug_info != "lines", "{arch} with {debug_info}");
    }
    assert_eq!(lines_in(&project.compile(archs[0], "none")), Lines::new());
}

#[test]
#[ignore = "needs NVRTC and readelf"]
fn nvidias_tables_have_every_helpers_lines() {
    check(&["sm_90", "sm_120"]);
}

#[test]
#[ignore = "needs hipRTC and readelf"]
fn amds_tables_have_every_helpers_lines() {
    check(&["gfx90a"]);
}

#[test]
#[ignore = "needs NVRTC and nvdisasm"]
fn line_info_changes_no_instruction() {
    let project = Project::build(|_| Vec::new());
    let [with, without] = ["lines", "none"].map(|debug_info| {
        let sass =
            run(Command::new("nvdisasm").arg("-c").arg(project.compile("sm_90", debug_info)));
        let instructions = sass.lines().filter(|line| line.trim_start().starts_with("/*"));
        // Labels are numbered along with those of the table.
        Vec::from_iter(instructions.map(|line| line.split('`').next().unwrap().to_owned()))
    });
    assert!(with.len() > MANY && with == without);
}

#[test]
#[ignore = "needs NVRTC and readelf"]
fn paths_are_remapped_as_rustcs_are() {
    let project =
        Project::build(|root| vec![format!("--remap-path-prefix={}=/made", root.display())]);
    let root = project.root.path().canonicalize().unwrap();
    let found = lines_in(&project.compile("sm_90", "lines"));
    for (file, line) in project.marked {
        let remapped = Path::new("/made").join(file.strip_prefix(&root).unwrap());
        assert!(found.contains(&(remapped, line)), "no {file:?} in {found:?}");
    }
}

#[gpu_kernel]
fn store(out: &mut [u32]) {
    out[0] = 7;
}

#[test]
fn the_switch_is_in_the_source_and_a_bad_value_is_an_error() {
    let show = || match kernel!(store).source(Backend::Cuda) {
        Ok(source) => print!("{}", source.lines().next().unwrap()),
        Err(error) => print!("{error}"),
    };
    let runs = || {
        let mut out = crate::common::device().zeros(1).unwrap();
        launch!(store, 1, 1, (&mut out,)).unwrap();
        print!("{:?}", out.to_vec().unwrap());
    };
    let set = |value| [("GPU_KERNEL_DEBUG_INFO", value)];
    let [blank, full, off, bad, ran] = printed([
        (&set(""), &show),
        (&set("1"), &show),
        (&set("OFF"), &show),
        (&set("fool"), &show),
        (&set("full"), &runs),
    ]);
    assert!(!blank.stdout.contains("debug_info"), "{blank:?}");
    assert_mentions(&full.stdout, &["full_debug_info"]);
    assert_mentions(&off.stdout, &["no_debug_info"]);
    assert_mentions(&bad.stdout, &["GPU_KERNEL_DEBUG_INFO", "\"fool\"", "`full`"]);
    assert_eq!(ran.stdout, "[7]");
}
