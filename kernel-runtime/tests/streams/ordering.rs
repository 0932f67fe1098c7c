//! Whatever the streams, the result is that of running the calls one after another.

use crate::common::device;
use crate::{add_on, counting, step_on, streams};
use std::thread;
use std::time::Duration;

#[test]
fn a_kernel_sees_its_input_though_another_stream_overwrites_or_a_thread_drops_it() {
    let [first, second, writer] = streams();
    let (mut input, mut outputs) = (counting(2), [(); 2].map(|()| counting(2)));
    for overwrites in [true, false] {
        add_on(&first, &input, &mut outputs[0]);
        add_on(&second, &input, &mut outputs[1]);
        if overwrites {
            writer.fill(&mut input, 10).and_then(|()| writer.synchronize()).unwrap();
        }
    }
    thread::spawn(move || drop(input)).join().unwrap();
    writer.synchronize().unwrap();
    assert_eq!(outputs.map(|output| output.to_vec().unwrap()), [[10, 12]; 2]);
}

#[test]
fn threads_and_streams_work_on_parts_of_one_buffer_at_once() {
    let ([shared], ones) = (streams(), device().filled(5, 1).unwrap());
    let mut x = device().zeros(40).unwrap();
    thread::scope(|scope| {
        for (number, part) in (0..).zip(x.split_chunks_mut(5).unwrap()) {
            let (shared, ones) = (&shared, &ones);
            scope.spawn(move || {
                let own = device().stream().unwrap();
                for _ in 0..5 {
                    step_on(&own, 2, number, part);
                    add_on(shared, ones, part);
                    add_on(&device().default_stream(), ones, part);
                }
            });
        }
    });
    assert_eq!(x.to_vec().unwrap(), Vec::from_iter((0..40).map(|at| 31 * (at / 5 + 2))));
}

#[test]
fn random_work_on_random_parts_and_streams_matches_a_model() {
    const LEN: usize = 96;
    let mut state = 0x9E37_79B9_7F4A_7C15_u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    let mut streams = streams::<4>();
    streams[0] = device().default_stream();
    let mut pairs = [(); 2].map(|()| (counting(LEN as u32), Vec::from_iter(0..LEN as u32)));
    for round in 0..3000 {
        pairs.rotate_left(below(2));
        let [(from, from_model), (to, to_model)] = &mut pairs;
        // Long runs of small parts fill the list that remembers them.
        let len = if round % 500 < 300 { 1 } else { [LEN, 1 + below(LEN)][below(2)] };
        let [source, target] =
            [(); 2].map(|()| below(LEN - len + 1)).map(|start| start..start + len);
        let (from, from_model) = (&from[source.clone()], &from_model[source]);
        let (part, model) = (&mut to[target.clone()], &mut to_model[target]);
        let stream = &streams[below(4)];
        match below(40) {
            0 => assert_eq!(stream.download(from).unwrap(), from_model, "round {round}"),
            1 => stream.wait(&streams[below(4)].record().unwrap()).unwrap(),
            2 if len > 1 => *to = stream.copy_of(to).unwrap(),
            3 => streams[1 + below(3)] = device().stream().unwrap(),
            4..8 => stream.fill(part, round).map(|()| model.fill(round)).unwrap(),
            8..14 => stream.copy(from, part).map(|()| model.copy_from_slice(from_model)).unwrap(),
            14..26 => {
                step_on(stream, 3, round, part);
                model.iter_mut().for_each(|x| *x = x.wrapping_mul(3).wrapping_add(round));
            }
            _ => {
                add_on(stream, from, part);
                model.iter_mut().zip(from_model).for_each(|(x, y)| *x = x.wrapping_add(*y));
            }
        }
    }
    pairs.iter().for_each(|(buffer, model)| assert_eq!(buffer.to_vec().unwrap(), *model));
}

#[test]
fn events_are_done_once_waited_for_and_their_times_never_run_backwards() {
    let ([stream, other], mut x) = (streams(), counting(4));
    let start = stream.record().unwrap();
    step_on(&stream, 1, 1, &mut x);
    let end = stream.record().unwrap();
    other.wait(&end).and_then(|()| other.synchronize()).unwrap();
    assert!(start.is_done().unwrap() && end.is_done().unwrap() && stream.is_idle().unwrap());
    end.elapsed_since(&start).unwrap();
    assert_eq!(start.elapsed_since(&end).unwrap(), Duration::ZERO);

    stream.time(|| stream.fill(&mut x, 1)).unwrap();
    assert!(stream.is_idle().unwrap());
    step_on(&other, 1, 1, &mut x);
    device().synchronize().unwrap();
    assert!(other.is_idle().unwrap());
}
