//! What graphs ask of a driver.

use super::{bump, divide, graph, step, zeros};
use kernel_emulator::{Emulator, Setting, calls_to, counters, inject};
use kernel_runtime::ErrorKind;
use kernel_runtime::prelude::*;
use std::mem::swap;

#[track_caller]
fn on_both(body: impl Fn()) {
    crate::common::on_both(|| {
        body();
        assert_eq!(counters().graphs, 0);
    });
}

fn calls_in(work: impl FnOnce()) -> u64 {
    let before = counters().calls;
    work();
    counters().calls - before
}

fn builds() -> u64 {
    calls_to("cuGraphInstantiateWithFlags") + calls_to("hipGraphInstantiateWithFlags")
}

#[test]
fn a_replay_of_any_length_makes_two_driver_calls() {
    on_both(|| {
        let (mut graph, mut a) = (graph(), zeros(1));
        let mut recording = graph.record(|| (0..100).try_for_each(|_| bump(1, &mut a))).unwrap();
        recording.replay().unwrap();
        assert_eq!(calls_in(|| recording.replay().unwrap()), 2);
        drop(recording);
        assert_eq!((a.get(0).unwrap(), counters().launches), (200, 0));
    });
}

#[test]
fn a_swap_is_free_once_both_ways_are_seen_and_a_new_scalar_costs_one_update() {
    on_both(|| {
        let (mut graph, mut a, mut b) = (graph(), zeros(1), zeros(1));
        let mut calls_with = |term| {
            let work = || step(term, &a, &mut b).and((0..50).try_for_each(|_| bump(0, &mut b)));
            let calls = calls_in(|| graph.run(work).unwrap());
            swap(&mut a, &mut b);
            calls
        };
        assert!([1, 1].map(&mut calls_with).iter().all(|&calls| calls > 100));
        assert_eq!([1, 1, 1, 2, 3, 2].map(calls_with), [2, 2, 2, 4, 4, 2]);
        assert_eq!(builds(), 2);
    });
}

#[test]
fn ever_new_buffers_and_lengths_take_a_bounded_number_of_graphs() {
    on_both(|| {
        let mut graph = graph();
        for _ in 0..30 {
            graph.run(|| bump(1, &mut zeros(1))).unwrap();
        }
        assert!(builds() <= 8, "{}", builds());
        let mut a = zeros(1);
        for launches in 0..30 {
            graph.run(|| (0..launches).try_for_each(|_| bump(1, &mut a))).unwrap();
            assert!(counters().graphs <= 2 * 8);
        }
        assert_eq!(a.get(0).unwrap(), 435);
    });
}

#[test]
fn a_copy_is_updated_in_place_and_a_fill_that_the_driver_will_not_update_is_built_anew() {
    on_both(|| {
        let (mut graph, mut a, mut b) = (graph(), zeros(4), zeros(4));
        for (len, at, built) in [(2, 0, 1), (2, 1, 1), (1, 2, 1), (3, 3, 2)] {
            let work = || a[..len].fill(at as u32 + 1).and(b[at..=at].copy_from(&a[..1]));
            graph.run(work).unwrap();
            assert_eq!(builds(), built);
        }
        assert_eq!(b.to_vec().unwrap(), [1, 2, 3, 4]);
        // The call after the one that sets the context is the update, here "not supported".
        kernel_emulator::inject("2=801");
        graph.run(|| a[..3].fill(9).and(b[3..].copy_from(&a[..1]))).unwrap();
        assert_eq!((builds(), b.get(3).unwrap()), (3, 9));
    });
}

#[test]
fn fills_are_right_and_in_order_on_every_driver_and_cost_more_calls_only_where_nodes_fail() {
    let cuda_12_2 = Emulator::cuda().set(Setting::CompilerVersion, "12.2");
    // Both fills are apart on ROCm 7.0, and only that of pooled memory on CUDA 12.2.
    let drivers = [
        (Emulator::hip(), "6.4", 1),
        (Emulator::hip(), "7.0", 4),
        (Emulator::hip(), "7.1", 1),
        (cuda_12_2, "12.2", 3),
        (Emulator::cuda(), "13.0", 1),
    ];
    for (emulator, version, parts) in drivers {
        emulator.set(Setting::DriverVersion, version).isolate(|| {
            let (mut graph, mut a, mut b, mut other) = (graph(), zeros(1), zeros(1), zeros(1));
            let mut host = a.device().pinned::<u32>(1).unwrap();
            for value in [5, 5, 9] {
                let mut recording = graph
                    .record(|| {
                        bump(1, &mut a).and(a.fill(value)).and(bump(1, &mut a))?;
                        b.copy_from(&a).and(host.fill(value))
                    })
                    .unwrap();
                recording.replay().unwrap();
                bump(1, &mut other).unwrap();
                let calls = calls_in(|| recording.replay().unwrap());
                drop(recording);
                assert_eq!([b.get(0).unwrap(), host.as_slice().unwrap()[0]], [value + 1, value]);
                assert_eq!(calls, 2 * parts);
            }
            assert_eq!(builds(), parts.min(2), "a new value needs no new graph");

            // Nothing but fills, of a pattern that takes several, and the copies that double it.
            let mut wide = a.device().zeros::<[u32; 3]>(3).unwrap();
            graph.run(|| wide.fill([1, 2, 3]).and(a.fill(4))).unwrap();
            assert_eq!((wide.to_vec().unwrap(), a.get(0).unwrap()), (vec![[1, 2, 3]; 3], 4));
            drop(graph);
            assert_eq!((counters().misuses, counters().graphs), (0, 0));
        });
    }
}

#[test]
fn a_node_is_never_updated_to_what_its_driver_forbids() {
    on_both(|| {
        let (mut graph, mut a, mut b) = (graph(), zeros(4), zeros(1));
        // Each block has code of its own, which allows no larger one.
        for threads in [1, 4, 1] {
            graph.run(|| launch!(crate::graphs::add, 4 / threads, threads, (1, &mut a))).unwrap();
        }
        assert_eq!(a.to_vec().unwrap(), [3; 4]);

        // With the shelf full, other buffers get an old graph.
        let mut host = a.device().pinned(1).unwrap();
        let mut pass_through = |value, through: &mut DeviceSlice<u32>| {
            graph.run(|| through.fill(value).and(b.copy_from(through))).unwrap();
            assert_eq!(b.get(0).unwrap(), value);
        };
        [(); 8].map(|()| zeros(1)).iter_mut().for_each(|other| pass_through(5, other));
        pass_through(6, &mut host);
    });
}

#[test]
fn hip_gets_a_new_graph_before_updates_have_taken_much_memory() {
    Emulator::hip().set(Setting::RunKernels, 0).isolate(|| {
        let (mut graph, mut a) = (graph(), zeros(1));
        for amount in 0..70 {
            graph.run(|| (0..1000).try_for_each(|_| bump(amount, &mut a))).unwrap();
        }
        assert_eq!((builds(), counters().graphs), (2, 2));
    });
}

#[gpu_kernel]
fn report(round: u32, values: &[u32]) {
    println!("round {round} saw {}", values[0]);
}

#[test]
fn each_replay_prints_on_every_backend() {
    for backend in ["cuda", "hip", "cpu"] {
        let output = Emulator::cuda().env("GPU_KERNEL_BACKENDS", backend).isolate(|| {
            let (mut graph, mut a) = (graph(), zeros(1));
            for round in 1..=2 {
                let work = || bump(1, &mut a).and(launch!(report, 1, 1, (round, &a)));
                let mut recording = graph.record(work).unwrap();
                (0..round).for_each(|_| recording.replay().unwrap());
            }
        });
        let Some(output) = output else { continue };
        let stdout = String::from_utf8_lossy(&output.stdout);
        assert!(stdout.contains("round 1 saw 1\nround 2 saw 2\nround 2 saw 3\n"), "{stdout}");
    }
}

#[test]
fn a_replay_that_the_driver_refuses_clears_no_poison() {
    on_both(|| {
        let (mut graph, mut a) = (graph(), zeros(1));
        launch!(divide, 1, 1, (0, &mut a)).unwrap();
        let is_cuda = a.device().backend() == Backend::Cuda;
        inject(if is_cuda { "cuGraphLaunch" } else { "hipGraphLaunch" });
        assert_eq!(graph.run(|| a.fill(1)).unwrap_err().kind(), ErrorKind::Driver);
        assert_eq!(a.get(0).unwrap_err().kind(), ErrorKind::Panic);
        graph.run(|| a.fill(1)).unwrap();
        assert_eq!(a.get(0).unwrap(), 1);
    });
}

#[test]
fn a_panic_is_reported_until_every_replay_that_it_is_blamed_on_is_dealt_with() {
    on_both(|| {
        for dealt_with in [1, 2] {
            let (mut graph, mut a) = (graph(), zeros(2));
            graph.run(|| launch!(divide, 1, 1, (1, &mut a[..1]))).unwrap();
            graph.run(|| launch!(divide, 1, 1, (0, &mut a[1..]))).unwrap();
            a.get(0).unwrap_err();
            a[..dealt_with].fill(0).unwrap();
            assert_eq!(a.device().synchronize().is_ok(), dealt_with == 2);
        }
    });
}
