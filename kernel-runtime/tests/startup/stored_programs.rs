//! The C++ and the proofs that one run of a program leaves for the next.

use std::fs;

use crate::machine::{Machine, Run};

const STORED: &str = "DEBUG: stored program: kernel `describing`";

#[test]
fn a_stored_program_prints_and_panics_and_serves_only_the_launches_that_it_was_proved_for() {
    let machine = Machine::cuda();
    let (printed, panicked) = ("writing at Some(3)", "the len is 4 but the index is 4");
    machine.run("describe 3").says(&[printed]).lacks(&[STORED]);
    machine.run("describe 3").says(&[STORED, printed, "gave [0, 0, 0, 31415926]"]);
    machine.run("describe 0").says(&[STORED, "gave [31415926, 0, 0, 0]"]);
    machine.run("foresee").says(&["describing with"]).lacks(&[STORED]);
    machine.fail("describe 4").says(&[panicked]).lacks(&[STORED]);
    machine.fail("describe 4").says(&[STORED, panicked, "kernels.rs"]);
    for entry in machine.files("program") {
        fs::write(entry, "damaged").unwrap();
    }
    machine.run("describe 3").says(&[printed]).lacks(&[STORED]);
}

#[test]
fn a_program_that_holds_another_files_static_is_not_stored() {
    let machine = Machine::cuda();
    for _ in 0..2 {
        machine.run("foreign").says(&["gave [1]"]).lacks(&["stored program"]);
    }
}

/// Editing the literal in a copy of this program stands for a new build.
#[test]
fn a_new_build_is_known_by_its_id_and_by_its_time_alike() {
    let mut machine = Machine::cuda();
    let (original, copy) = (machine.program.clone(), machine.path("program"));
    // A file that this process had open for writing could not be run while another test forks.
    let status = std::process::Command::new("cp").args([&original, &copy]).status();
    assert!(status.unwrap().success());
    machine.program = copy.clone();
    machine.run("describe 0").says(&["[31415926"]);
    let (entries, bytes) = (machine.files("program").len(), fs::read(&copy).unwrap());
    let find = |what: &[u8]| bytes.windows(what.len()).position(|it| it == what).unwrap();
    let literal = find(format!("){})", std::hint::black_box(31_415_926)).as_bytes()) + 1;
    let id = find(b"\x03\0\0\0GNU\0") + 8;

    let edit = |at: usize, byte: u8| {
        format!("printf '\\{byte:o}' | dd of=program bs=1 seek={at} conv=notrunc status=none")
    };
    let keep_time = format!(
        "touch -r program time; {}; {}; touch -r time program",
        edit(literal, b'5'),
        edit(id, !bytes[id])
    );
    for (rebuild, expected) in [(edit(literal, b'4'), "[41415926"), (keep_time, "[51415926")] {
        Run::of(machine.command(&rebuild, "describe 0"), true).says(&[expected]).lacks(&[STORED]);
        machine.run("describe 0").says(&[STORED, expected]);
    }
    assert_eq!(machine.files("program").len(), entries, "a new build replaces the old one's");
}
