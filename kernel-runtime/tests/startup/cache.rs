//! The disk cache, over several runs of a program.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use kernel_emulator::{LibraryCopy, Setting, Vendor};

use crate::machine::{COMPILED, HIT, Machine, Run};

const LAUNCH: &str = "launch original";

fn warmed() -> Machine {
    let machine = Machine::cuda();
    machine.run(LAUNCH).assert_cold();
    machine
}

#[test]
fn a_warm_start_loads_no_compiler() {
    for (vendor, arch) in [(Vendor::Cuda, "sm_80"), (Vendor::Hip, "gfx942")] {
        let machine = Machine::new(vendor);
        for steps in [LAUNCH, &format!("compile original {arch}")] {
            machine.run(steps).assert_cold();
            machine.run(steps).assert_warm();
        }
        assert!(machine.files("kernel")[0].starts_with(machine.path(".cache/kernel-runtime")));
    }
}

#[test]
fn a_compiler_that_the_loader_finds_is_known_without_loading_it() {
    let machine = Machine::cuda().env_remove("GPU_KERNEL_NVRTC");
    let folders = std::env::join_paths([machine.path("newer"), machine.path("lib")]).unwrap();
    let machine = machine.env("LD_LIBRARY_PATH", folders);
    machine.run(LAUNCH).assert_cold();
    machine.run(LAUNCH).assert_warm();
    let other = LibraryCopy::new().set(Setting::CompilerVersion, "12.9");
    other.write(machine.path("newer/libnvrtc.so.13"));
    machine.run(LAUNCH).assert_cold().says(&["NVRTC 12.9"]);
}

#[test]
fn a_change_of_a_helper_a_constant_or_an_option_is_a_miss() {
    let machine = warmed();
    for edition in ["new_helper", "new_constant", "new_option"] {
        machine.run(&format!("launch {edition}")).assert_cold();
    }
    machine.run(LAUNCH).assert_warm();
    let machine = machine.env("GPU_KERNEL_DEBUG_INFO", "none");
    machine.run(LAUNCH).assert_cold();
    machine.env("NVRTC_APPEND_FLAGS", "-DX").run(LAUNCH).assert_cold();
}

#[test]
fn a_change_of_the_compiler_or_the_gpu_is_a_miss() {
    let machine = warmed();
    // A patch release has the same version.
    machine.install_compiler(LibraryCopy::new());
    machine.run(LAUNCH).assert_cold();
    machine.install_compiler(LibraryCopy::new().set(Setting::CompilerVersion, "12.9"));
    machine.run(LAUNCH).assert_cold().says(&["NVRTC 12.9"]);
    let machine = machine.set(Setting::Arch, "sm_86");
    machine.run(LAUNCH).assert_cold().says(&["sm_86"]);
    machine.remove_compiler();
    machine.fail(LAUNCH).says(&["no NVRTC library"]);
}

#[test]
fn a_kernel_that_includes_a_file_is_never_kept() {
    let machine = Machine::cuda();
    machine.run("compile including sm_90").says(&["compiled kernel `including`"]);
    assert!(machine.files("kernel").is_empty());
}

#[test]
fn a_compiler_that_has_stopped_working_is_named_and_forgotten() {
    let machine = warmed();
    fs::remove_file(machine.path("lib/libnvrtc-builtins.so.13.0")).unwrap();
    machine.fail("launch new_helper").says(&["could not compile", "libnvrtc-builtins.so.13.0"]);
    machine.fail("launch new_helper").says(&["cuda is unavailable", "libnvrtc-builtins.so.13.0"]);
}

#[test]
fn fifty_runs_from_any_folder_make_one_entry() {
    let machine = warmed();
    for run in 1..50 {
        Run::of(machine.command(&format!("mkdir {run}; cd {run}"), LAUNCH), true).assert_warm();
    }
    assert_eq!(machine.files("kernel").len(), 1);
}

#[test]
fn sixteen_processes_start_while_another_deletes() {
    let machine = warmed();
    let delete = || drop(fs::remove_dir_all(machine.path(".cache")));
    delete();
    std::thread::scope(|scope| {
        let run = || machine.run("launch original, launch new_helper").says(&["ran on cuda"]);
        let runs: Vec<_> = (0..16).map(|_| scope.spawn(run)).collect();
        while !runs.iter().all(|run| run.is_finished()) {
            delete();
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
    });
}

#[test]
fn a_damaged_entry_is_replaced_before_the_driver_sees_it() {
    let machine = warmed();
    let damages: [fn(&mut Vec<u8>); 3] =
        [Vec::clear, |bytes| bytes.truncate(bytes.len() / 2), |bytes| bytes[40] ^= 4];
    for damage in damages {
        for file in [machine.files("kernel"), machine.files("compiler")].concat() {
            let mut bytes = fs::read(&file).unwrap();
            damage(&mut bytes);
            fs::write(file, bytes).unwrap();
        }
        machine.run(LAUNCH).assert_cold().says(&["is damaged"]).lacks(&[HIT, "emulator: "]);
        machine.run(LAUNCH).assert_warm();
    }
}

#[test]
fn an_entry_that_the_driver_rejects_is_replaced() {
    let machine = warmed().set(Setting::Fail, "cuModuleLoadData=200");
    machine.run(LAUNCH).assert_cold().says(&["the driver rejected the cached code"]);
    // A lost GPU is no fault of the entry's.
    let machine = machine.set(Setting::Fail, "cuModuleLoadData=700");
    machine.fail(LAUNCH).says(&["ILLEGAL_ADDRESS"]).lacks(&["rejected"]);
    machine.set(Setting::Fail, "").run(LAUNCH).assert_warm();
}

#[test]
fn a_launch_needs_no_home_folder() {
    let mut machine = Machine::cuda().env_remove("HOME");
    machine.run(LAUNCH).assert_cold();
    // Not even root can write to these.
    for home in ["", "/proc", "/dev/null"] {
        machine = machine.env("HOME", home);
        machine.run(LAUNCH).assert_cold().lacks(&["warning"]);
    }
    assert!(machine.files("kernel").is_empty());
}

#[test]
fn a_full_disk_leaves_the_launch_whole_and_no_debris() {
    let machine = warmed();
    let entry = machine.files("kernel").remove(0);
    let room = entry.metadata().unwrap().len() - 1;
    fs::remove_file(entry).unwrap();
    let full = machine.command(&format!("trap '' XFSZ; prlimit --pid $$ --fsize={room}"), LAUNCH);
    Run::of(full, true).assert_cold().says(&["could not write to the kernel cache"]);
    assert!(machine.files("kernel").is_empty() && machine.files("partial").is_empty());
}

#[test]
fn a_folder_that_anyone_can_write_to_holds_a_private_one() {
    let machine = Machine::cuda().env("GPU_KERNEL_CACHE_DIR", ".");
    let open_to_all = |path| fs::set_permissions(path, fs::Permissions::from_mode(0o777)).unwrap();
    open_to_all(machine.path(""));
    machine.run(LAUNCH).assert_cold();
    machine.run(LAUNCH).assert_warm();
    open_to_all(machine.files("kernel")[0].parent().unwrap().into());
    machine.run("launch original, doctor").assert_cold().says(&["other users", "help: delete"]);
}

#[test]
fn settings_work_as_people_type_them() {
    let mut machine = Machine::cuda();
    for (variable, typed) in [("DIR", "off"), ("DIR", " None "), ("SIZE", "0"), ("SIZE", "0 MB")] {
        let variable = format!("GPU_KERNEL_CACHE_{variable}");
        machine = machine.env(&variable, typed);
        machine.run(LAUNCH).assert_cold();
        machine = machine.env_remove(&variable);
        assert!(machine.files("kernel").is_empty(), "{typed}");
    }
    for (typed, meant) in [("~/mine", "mine"), (" \"a b/\" ", "a b"), ("", ".cache")] {
        machine = machine.env("GPU_KERNEL_CACHE_DIR", typed);
        machine.run(LAUNCH).assert_cold();
        assert!(machine.files("kernel").iter().any(|file| file.starts_with(machine.path(meant))));
    }
    let machine = machine.env("GPU_KERNEL_CACHE_SIZE", "lots");
    machine.run(LAUNCH).says(&[HIT, "warning: GPU_KERNEL_CACHE_SIZE is \"lots\"", "500 MB"]);
    let machine = machine.env("GPU_KERNEL_CACHE_SIZE", " 20 kb");
    machine.run(LAUNCH).says(&[COMPILED]);
    assert!(!machine.files("kernel").iter().any(|file| file.starts_with(machine.path(".cache"))));
}
