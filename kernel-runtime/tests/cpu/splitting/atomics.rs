//! Which loops round an atomic may be waiting for another thread, and which only count.

use crate::common::cpu;
use kernel_runtime::CpuPath;
use kernel_runtime::prelude::*;

const THREADS: usize = 96;

#[gpu_device]
fn peek(flag: &Atomic<u32>) -> u32 {
    flag.fetch_max(0)
}

#[gpu_device]
fn peek_into(flag: &Atomic<u32>, seen: &mut bool) {
    if flag.fetch_min(u32::MAX) > 0 {
        *seen = true;
    }
}

#[gpu_device]
fn until(mut is_done: impl FnMut() -> bool) {
    while !is_done() {}
}

/// Declares each way to wait for `$flag` twice, with a barrier and without. All but the last thread
/// of the last block wait, and that one adds `$gift`.
macro_rules! waits {
    ($($name:ident: $gift:expr, |$flag:ident| $wait:expr;)*) => {
        waits!(@in alone, {}; $($name: $gift, |$flag| $wait;)*);
        waits!(@in after_a_barrier, sync_threads(); $($name: $gift, |$flag| $wait;)*);
    };
    (@in $module:ident, $first:expr; $($name:ident: $gift:expr, |$flag:ident| $wait:expr;)*) => {
        mod $module {
            use super::*;
            $(mod $name {
                use super::*;

                #[gpu_kernel]
                fn wait(words: &[Atomic<u32>]) {
                    $first;
                    let $flag = &words[0];
                    if global_idx().x + 1 == grid_dim().x * THREADS {
                        $flag.fetch_add($gift);
                    } else {
                        $wait;
                    }
                    words[1].fetch_add(1);
                }

                #[test]
                fn ends() {
                    for (backend, blocks) in [(Backend::Cpu, 1), (Backend::Cpu, 3), (Backend::Checked, 2)] {
                        let mut words = Device::select(&[backend]).unwrap().zeros(2).unwrap();
                        launch!(wait, blocks, THREADS, (&mut words,)).unwrap();
                        assert_eq!(words.get(1).unwrap() as usize, blocks * THREADS);
                    }
                    assert_eq!(kernel!(wait).cpu_path(), Some(CpuPath::Coroutines));
                }
            })*
        }
    };
}

waits! {
    by_exchanging: 1, |flag| while flag.compare_exchange_acq_rel(1, 1).is_err() {};
    through_a_result: 1, |flag| while peek(flag) == 0 {};
    through_a_borrow: 1, |flag| {
        let mut seen = false;
        while !seen {
            peek_into(flag, &mut seen);
        }
    };
    through_a_closure: 1, |flag| until(|| flag.fetch_xor(0) == 1);
    through_an_iterator: 1, |flag| (0..u64::MAX).map(|_| peek(flag)).take_while(|&seen| seen == 0).count();
    by_skipping_the_exit: 1, |flag| for _ in 0..u64::MAX {
        if peek(flag) == 0 {
            continue;
        }
        break;
    };
    by_an_index: 1, |flag| {
        let mut seen = [false; 2];
        while !seen[1] {
            seen[peek(flag) as usize] = true;
        }
    };
    by_counting: 1 << 31, |flag| loop {
        let count = flag.fetch_add(1);
        if count >> 31 == 1 {
            break;
        }
    };
    for_one_permit: 1, |flag| {
        peek(flag);
        loop {
            if flag.fetch_sub(1) as i32 > 0 {
                break;
            }
            flag.fetch_add(1);
        }
        flag.fetch_add(1);
    };
}

/// One thread of each warp looks at a flag only while it holds a lock, which the last needs to set it.
#[gpu_kernel]
fn wait_under_a_lock(counts: usize, by_store: bool, words: &[Atomic<u32>]) {
    let [lock, flag, done] = [&words[0], &words[1], &words[2]];
    let mut is_set = warp::lane() > 0;
    while !is_set {
        while lock.compare_exchange(0, 1).is_err() {}
        for count in &words[3..3 + counts] {
            count.fetch_add(1);
        }
        is_set = flag.fetch_add(if thread_idx().x == 64 { 1 } else { 2 }) % 2 == 1
            || thread_idx().x == 64;
        if by_store {
            lock.store(0);
        } else {
            lock.swap(0);
        }
    }
    done.fetch_add(1);
}

#[test]
fn a_thread_that_waits_does_not_keep_a_lock_for_ever() {
    for backend in [Backend::Cpu, Backend::Checked] {
        for (counts, by_store) in (0..6).flat_map(|counts| [(counts, false), (counts, true)]) {
            let mut words = Device::select(&[backend]).unwrap().zeros(9).unwrap();
            launch!(wait_under_a_lock, 1, THREADS, (counts, by_store, &mut words)).unwrap();
            assert_eq!(words.get(2).unwrap() as usize, THREADS);
        }
    }
}

/// One thread looks, and tells the rest of its block.
#[gpu_kernel]
fn wait_as_a_block(by_vote: bool, flag: &[Atomic<u32>]) {
    let seen = shared!([u32; 1]);
    if block_idx().x + 1 == grid_dim().x {
        flag[0].store(1);
    } else if by_vote {
        while block::max(peek(&flag[0])) == 0 {}
    } else {
        loop {
            sync_threads();
            if thread_idx().x == 0 {
                seen[0] = peek(&flag[0]);
            }
            sync_threads();
            if seen[0] == 1 {
                break;
            }
        }
    }
    flag[1].fetch_add(1);
}

#[test]
fn a_whole_block_may_wait_for_another() {
    for (backend, by_vote) in
        [Backend::Cpu, Backend::Checked].map(|it| [(it, false), (it, true)]).concat()
    {
        let mut flag = Device::select(&[backend]).unwrap().zeros(2).unwrap();
        launch!(wait_as_a_block, 3, 8, (by_vote, &mut flag)).unwrap();
        assert_eq!(flag.to_vec().unwrap(), [1, 24]);
    }
}

#[gpu_device]
fn reserve(count: &Atomic<usize>, len: usize) -> std::ops::Range<usize> {
    let start = count.fetch_add(len);
    start..start + len
}

/// Appends each item four times, in four kinds of loop.
#[gpu_kernel]
fn append(x: &[u32], count: &[Atomic<usize>], kept: &mut [u32]) {
    for i in grid_stride(x.len()) {
        let at = count[0].fetch_add(1);
        if at >= kept.len() {
            continue;
        }
        kept[at] = x[i];
    }
    let mut i = global_idx().x;
    while i < x.len() && x[i] > 0 {
        kept[count[0].fetch_add(1)] = x[i];
        i += grid_dim().x * block_dim().x;
    }
    sync_threads();
    grid_stride(x.len()).filter(|&i| x[i] > 0).for_each(|i| kept[count[0].fetch_add(1)] = x[i]);
    for item in x.iter().skip(global_idx().x).step_by(grid_dim().x * block_dim().x) {
        for at in reserve(&count[0], 1) {
            kept[at] = *item;
        }
    }
}

#[test]
fn loops_that_only_use_a_count_are_still_split() {
    let x = cpu().upload(&Vec::from_iter(1..=500)).unwrap();
    let (mut count, mut kept) = (cpu().zeros(1).unwrap(), cpu().zeros(2000).unwrap());
    launch!(append, 3, 64, (&x, &mut count, &mut kept)).unwrap();
    let mut kept = kept.to_vec().unwrap();
    kept.sort_unstable();
    assert_eq!(kept, Vec::from_iter((1..=500).flat_map(|item| [item; 4])));
    assert_eq!(kernel!(append).cpu_path(), Some(CpuPath::Split));
}
