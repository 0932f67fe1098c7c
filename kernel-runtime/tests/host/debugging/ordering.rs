//! Whose lines come out when, and where.

use super::child::{printed_by, this_test, wanted_part};
use crate::common::{device, failure};
use kernel_runtime::prelude::*;

#[gpu_kernel]
fn count(to: u32) {
    let (x, y) = (global_idx().x, global_idx().y);
    for step in 0..to {
        print!("{x},{y}");
        sync_threads();
        println!(":{step}");
    }
}

#[test]
fn lines_are_whole_and_each_threads_keep_their_order() {
    let printed = printed_by(|| launch!(count, (5, 2), (40, 2), (3,)).unwrap());
    let mut lines: Vec<_> = printed.stdout.lines().map(|it| it.split_once(':').unwrap()).collect();
    lines.sort_by_key(|(thread, _)| *thread);
    let mut threads: Vec<_> = (0..800).map(|i| format!("{},{}", i % 200, i / 200)).collect();
    threads.sort();
    let expected = threads.iter().flat_map(|thread| ["0", "1", "2"].map(|it| (&thread[..], it)));
    assert_eq!(lines, Vec::from_iter(expected));
}

#[gpu_kernel]
fn say(word: char, fails: bool) {
    print!("{word}");
    assert!(!fails, "as asked");
    print!("!");
}

#[test]
fn output_is_in_step_with_the_hosts_and_outlasts_a_panic_and_the_program() {
    let printed = printed_by(|| {
        launch!(say, 1, 1, ('a', false)).unwrap();
        print!("b");
        print!("[{}]", failure(launch!(say, 1, 1, ('c', true))).panic().unwrap().message);
        launch!(count, 1, 1, (1,)).unwrap();
    });
    assert_eq!(printed.stdout, "a!bc[as asked]0,0:0\n");
}

#[gpu_kernel]
fn sign(author: u32) {
    println!("by {author}");
}

#[test]
fn host_threads_print_side_by_side() {
    let printed = printed_by(|| {
        let signs = |author| (0..20).for_each(|_| launch!(sign, 2, 8, (author,)).unwrap());
        std::thread::scope(|scope| {
            (0..4).for_each(|author| _ = scope.spawn(move || signs(author)))
        });
    });
    let mut lines: Vec<_> = printed.stdout.lines().collect();
    lines.sort_unstable();
    assert_eq!(lines, Vec::from_iter((0..4 * 320).map(|line| format!("by {}", line / 320))));
}

#[test]
fn any_stream_prints_and_so_does_each_replay_of_a_graph() {
    let printed = printed_by(|| {
        let stream = device().stream().unwrap();
        launch!(sign, 1, 1, (0,), stream = &stream).unwrap();
        let mut graph = kernel_runtime::Graph::new(&device());
        for author in [1, 2] {
            let both = || {
                launch!(say, 1, 1, ('a', false))?;
                launch!(sign, 1, 1, (author,))
            };
            graph.run(both).unwrap();
        }
        let mut recording = graph.record(|| launch!(sign, 1, 1, (3,))).unwrap();
        println!("recorded");
        (0..2).for_each(|_| recording.replay().unwrap());
    });
    assert_eq!(printed.stdout, "by 0\na!by 1\na!by 2\nrecorded\nby 3\nby 3\n");
}

#[test]
fn tuning_prints_one_run() {
    let printed = printed_by(|| {
        let tuned = kernel_runtime::tune!(&device(), (), block in [1, 2] => launch!(sign, 2 / block, block, (7,)));
        tuned.unwrap();
    });
    assert_eq!(printed.stdout, "by 7\nby 7\n");
}

#[test]
fn cargo_test_captures_it() {
    if wanted_part().is_some() {
        // Other threads of the pool run most of the blocks.
        let has_pool = rayon::ThreadPoolBuilder::new().num_threads(3).build_global().is_ok();
        return launch!(sign, 256, 256, (u32::from(has_pool),)).unwrap();
    }
    let lines = |shown: &[&str]| {
        let output = this_test(0).args(shown).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        String::from_utf8(output.stdout).unwrap().matches("by 1\n").count()
    };
    assert_eq!((lines(&[]), lines(&["--show-output"])), (0, 256 * 256));
}

#[gpu_kernel]
fn quiet(out: &mut [u32]) {
    out[0] = 1;
}

#[test]
fn a_kernel_that_does_not_print_has_nothing_of_it() {
    for backend in [Backend::Cuda, Backend::Hip] {
        let mentions = |kernel: kernel_runtime::Kernel| {
            let source = kernel.source(backend).unwrap();
            ["rs_Print", "rs_Words"].map(|name| source.contains(name))
        };
        assert_eq!((mentions(kernel!(quiet)), mentions(kernel!(sign))), ([false; 2], [true; 2]));
    }
    assert_eq!(
        printed_by(|| launch!(quiet, 1, 1, (&mut device().zeros(1).unwrap(),)).unwrap()).stdout,
        ""
    );
}

mod emulator {
    use super::*;
    use kernel_emulator::{Emulator, counters, inject};
    use kernel_runtime::ErrorKind;

    #[gpu_kernel]
    unsafe fn overrun(out: &mut [u32]) {
        println!("about to write");
        // SAFETY: it is not, and the emulator stops it.
        unsafe { *out.as_mut_ptr().add(out.len()) = 1 };
    }

    #[test]
    fn lines_outlast_the_loss_of_the_device() {
        let output = Emulator::cuda().isolate(|| {
            let mut out = device().zeros(4).unwrap();
            // SAFETY: as above.
            let error = unsafe { launch!(overrun, 1, 1, (&mut out,)) }.unwrap_err();
            assert_eq!(error.kind(), ErrorKind::DeviceLost);
        });
        assert!(output.is_none_or(|output| output.stdout.ends_with(b"about to write\n")));
    }

    #[test]
    fn a_failure_of_any_call_leaves_the_next_launchs_output_alone() {
        let output = Emulator::cuda().isolate(|| {
            launch!(sign, 1, 1, (0,)).and_then(|()| launch!(sign, 1, 2, (0,))).unwrap();
            let before = counters().calls;
            launch!(sign, 1, 1, (0,)).unwrap();
            let (calls, mut errors) = (counters().calls - before, 0);
            for call in 1..=calls {
                inject(&call.to_string());
                errors += u64::from(launch!(sign, 1, 2, (0,)).is_err());
                print!("<");
                launch!(sign, 1, 1, (1,)).unwrap();
                print!(">");
            }
            // The others restore the thread's capture mode, and get a second try.
            assert!(errors * 4 >= calls * 3, "{errors} errors in {calls} calls");
            assert_eq!(counters().misuses, 0);
        });
        let Some(output) = output else { return };
        let stdout = String::from_utf8(output.stdout).unwrap();
        let rounds = stdout.matches('<').count();
        assert!(rounds > 3 && stdout.matches("<by 1\n>").count() == rounds, "{stdout}");
    }
}
