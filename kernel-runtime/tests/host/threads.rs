//! Buffers that move between host threads, each of which has its own stream. The emulator runs a
//! stream's work only when something waits for it, so there a missing wait gives a wrong result.

use crate::common::device;
use kernel_runtime::prelude::*;
use rayon::prelude::*;
use std::cell::RefCell;
use std::sync::{Barrier, Mutex, mpsc};
use std::thread;

#[gpu_kernel]
fn add(amounts: &[u32], totals: &mut [u32]) {
    for i in grid_stride(totals.len()) {
        totals[i] += amounts[i];
    }
}

#[test]
fn handles_are_send_and_sync() {
    fn check<T: Send + Sync + 'static>(_: T) {}
    check((device(), device().zeros::<u32>(1), kernel!(add)));
}

#[test]
fn a_buffer_is_made_on_one_thread_used_on_a_second_and_dropped_on_a_third() {
    let make = || (device().upload(&[2; 64]).unwrap(), device().zeros(64).unwrap());
    let (amounts, mut totals) = thread::spawn(make).join().unwrap();
    let launch = move || launch!(add, 2, 8, (&amounts, &mut totals)).map(|()| (amounts, totals));
    let (amounts, totals) = thread::spawn(launch).join().unwrap().unwrap();
    thread::spawn(move || drop(amounts)).join().unwrap();
    assert_eq!(totals.to_vec().unwrap(), [2; 64]);
}

/// Launches a kernel that reads `amounts`, has another thread `disturb` them, and reads the result.
fn read_while(disturb: impl FnOnce(Buffer<u32>) + Send + 'static) -> Vec<u32> {
    let (amounts, mut totals) = (device().upload(&[5; 4]).unwrap(), device().zeros(4).unwrap());
    let (send, receive) = mpsc::channel();
    let (finish, finished) = mpsc::channel();
    let reader = thread::spawn(move || {
        launch!(add, 1, 4, (&amounts, &mut totals)).unwrap();
        send.send(amounts).unwrap();
        finished.recv().unwrap();
        totals.to_vec().unwrap()
    });
    disturb(receive.recv().unwrap());
    finish.send(()).unwrap();
    reader.join().unwrap()
}

#[test]
fn a_kernel_sees_the_original_data_of_a_buffer_that_another_thread_drops() {
    assert_eq!(read_while(drop), [5; 4]);
}

#[test]
fn a_kernel_sees_the_original_data_of_a_buffer_that_another_thread_writes() {
    let totals = read_while(|mut amounts| {
        launch!(add, 1, 4, (&device().upload(&[1; 4]).unwrap(), &mut amounts)).unwrap();
        assert_eq!(amounts.to_vec().unwrap(), [6; 4]);
    });
    assert_eq!(totals, [5; 4]);
}

#[test]
fn a_write_waits_for_more_readers_than_there_are_bits_to_mark_them() {
    const READERS: usize = 70;
    let (ones, mut amounts) = (device().upload(&[1]).unwrap(), device().zeros(1).unwrap());
    launch!(add, 1, 1, (&ones, &mut amounts)).unwrap();
    let all_launched = Barrier::new(READERS);
    let read = || {
        let mut totals = device().zeros(1).unwrap();
        let launched = launch!(add, 1, 1, (&amounts, &mut totals));
        all_launched.wait();
        launched.map(|()| totals)
    };
    let results: Vec<_> = thread::scope(|scope| {
        let readers: Vec<_> = (0..READERS).map(|_| scope.spawn(read)).collect();
        readers.into_iter().map(|reader| reader.join().unwrap().unwrap()).collect()
    });
    launch!(add, 1, 1, (&ones, &mut amounts)).unwrap();
    assert_eq!(amounts.to_vec().unwrap(), [2]);
    assert!(results.iter().all(|totals| totals.to_vec().unwrap() == [1]));
}

#[test]
fn rayon_workers_can_take_turns_at_a_buffer_under_a_lock() {
    const LEN: usize = 1 << 16;
    let ones = device().upload(&vec![1; LEN]).unwrap();
    let totals = Mutex::new(device().zeros(LEN).unwrap());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap();
    // A worker that ran other tasks while it waited for its launch would deadlock here.
    let take_turn = |_| launch!(add, cover(LEN), 256, (&ones, &mut totals.lock().unwrap()));
    pool.install(|| (0..24).into_par_iter().with_max_len(1).try_for_each(take_turn)).unwrap();
    assert_eq!(totals.lock().unwrap().to_vec().unwrap(), vec![24; LEN]);
}

#[test]
fn a_thread_local_can_use_its_buffer_while_the_thread_exits() {
    struct AtExit(Buffer<u32>, mpsc::Sender<Vec<u32>>);
    impl Drop for AtExit {
        fn drop(&mut self) {
            launch!(add, 1, 1, (&device().upload(&[10]).unwrap(), &mut self.0)).unwrap();
            self.1.send(self.0.to_vec().unwrap()).unwrap();
        }
    }
    thread_local!(static KEPT: RefCell<Option<AtExit>> = const { RefCell::new(None) });

    // Destructors run in an order that depends on which thread-local was touched first.
    for touch_first in [true, false] {
        let (send, receive) = mpsc::channel();
        let work = move || {
            if touch_first {
                KEPT.set(None);
            }
            let mut totals = device().zeros(1).unwrap();
            launch!(add, 1, 1, (&device().upload(&[1]).unwrap(), &mut totals)).unwrap();
            KEPT.set(Some(AtExit(totals, send)));
        };
        thread::spawn(work).join().unwrap();
        assert_eq!(receive.recv().unwrap(), [11]);
    }
}
