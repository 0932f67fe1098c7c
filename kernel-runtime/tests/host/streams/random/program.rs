//! Makes up a program step by step, does each step, and checks all that it gives.

use super::model::{Model, Taint};
use super::work::{Memory, Part, Work, borrow, culprit};
use crate::common::elsewhere;
use fastrand::Rng;
use kernel_runtime::prelude::*;
use kernel_runtime::{ErrorKind, Result};
use std::collections::HashSet;

const BUFFERS_EACH: usize = 4;
const STREAMS_EACH: usize = 3;
const STEPS: usize = 40;

#[derive(Default)]
pub struct Reads {
    pub allowed: u64,
    pub refused: u64,
}

struct Lane {
    stream: Stream,
    /// The launches on it that have panicked since it was synchronised.
    unreported: Vec<u32>,
    /// Whether a graph or a loan may have added to those.
    is_doubtful: bool,
}

/// Each device has its run of buffers and of streams, and two graphs, of which one never panics.
pub struct Program<'a> {
    seed: u64,
    dice: Rng,
    devices: &'a [Device],
    len: usize,
    buffers: Vec<Memory>,
    lanes: Vec<Lane>,
    graphs: Vec<[Graph; 2]>,
    model: Model,
    launches: u32,
    /// The panics that a read has quoted.
    quoted: HashSet<u32>,
    reads: Reads,
}

impl Lane {
    fn new(stream: Stream) -> Self {
        Self { stream, unreported: Vec::new(), is_doubtful: false }
    }
}

impl<'a> Program<'a> {
    pub fn new(seed: u64, devices: &'a [Device]) -> Self {
        let mut dice = Rng::with_seed(seed);
        let len = [3, 8, 96][dice.usize(..3)];
        let (mut buffers, mut lanes) = (Vec::new(), Vec::new());
        for device in devices {
            buffers.extend((1..BUFFERS_EACH).map(|_| Memory::Plain(device.zeros(len).unwrap())));
            buffers.push(Memory::Pinned(device.pinned(len).unwrap()));
            lanes.push(Lane::new(device.default_stream()));
            lanes.extend((1..STREAMS_EACH).map(|_| Lane::new(device.stream().unwrap())));
        }
        let graphs = devices.iter().map(|device| [(); 2].map(|()| Graph::new(device))).collect();
        let model = Model(vec![vec![(0, Taint::Clean); len]; buffers.len()]);
        let (launches, quoted, reads) = Default::default();
        Self { seed, dice, devices, len, buffers, lanes, graphs, model, launches, quoted, reads }
    }

    pub fn run(mut self) -> Reads {
        (0..STEPS).for_each(|_| self.step());
        for buffer in 0..self.buffers.len() {
            let all = Part { buffer, range: 0..self.len };
            self.read(&all);
            self.queue(buffer / BUFFERS_EACH * STREAMS_EACH, &Work::ClearPoison(all.clone()));
            self.read(&all);
        }
        (0..self.lanes.len()).for_each(|lane| self.synchronize(lane));
        self.reads
    }

    fn step(&mut self) {
        let device = self.dice.usize(..self.devices.len());
        let lane = self.lane_of(device);
        match self.dice.usize(..200) {
            0..90 => {
                let work = self.work(device, 8);
                self.queue(lane, &work);
            }
            90..105 => self.copy_between_devices(device),
            105..135 => {
                let [part] = self.parts(device, self.len);
                self.read(&part);
            }
            135..143 => self.synchronize(lane),
            143..151 => {
                let event =
                    self.lanes[self.dice.usize(..self.lanes.len())].stream.record().unwrap();
                self.lanes[lane].stream.wait(&event).unwrap();
                self.dice.bool().then(|| event.is_done().unwrap());
            }
            151..155 if !lane.is_multiple_of(STREAMS_EACH) => {
                self.lanes[lane] = Lane::new(self.devices[device].stream().unwrap());
            }
            151..169 => self.replace_buffer(device, lane),
            169..187 => self.replay(device, lane),
            187..195 => self.lend(device, lane),
            195..199 => self.on_another_thread(device),
            _ => self.burst(device),
        }
    }

    fn lane_of(&mut self, device: usize) -> usize {
        device * STREAMS_EACH + self.dice.usize(..STREAMS_EACH)
    }

    fn buffer_of(&mut self, device: usize) -> usize {
        device * BUFFERS_EACH + self.dice.usize(..BUFFERS_EACH)
    }

    fn part(&mut self, device: usize, len: usize) -> Part {
        let start = self.dice.usize(..=self.len - len);
        Part { buffer: self.buffer_of(device), range: start..start + len }
    }

    /// No two overlap, and none is longer than `most`.
    fn parts<const N: usize>(&mut self, device: usize, most: usize) -> [Part; N] {
        loop {
            let parts = [(); N].map(|()| {
                let len = if self.dice.bool() { most } else { self.dice.usize(..=most) };
                self.part(device, len)
            });
            if (0..N).all(|a| (0..a).all(|b| are_apart(&parts[a], &parts[b]))) {
                return parts;
            }
        }
    }

    /// One launch in `odds` panics, and with odds of zero none does.
    fn work(&mut self, device: usize, odds: usize) -> Work {
        self.short_work(device, odds, self.len)
    }

    fn short_work(&mut self, device: usize, odds: usize, most: usize) -> Work {
        self.launches += 1;
        let [from, mut to, second] = self.parts(device, most);
        match self.dice.usize(..12) {
            0..6 => {
                let panics = odds > 0 && self.dice.usize(..odds) == 0;
                Work::Launch { number: self.launches, panics, from, to: [to, second] }
            }
            6..8 => Work::Fill(to, self.launches),
            8..10 => {
                let len = from.range.len().min(to.range.len());
                to.range.end = to.range.start + len;
                Work::Copy {
                    from: Part { range: from.range.start..from.range.start + len, ..from },
                    to,
                }
            }
            // These two wait, which would cut a burst short.
            _ if most < self.len => Work::Fill(to, 0),
            10 => Work::Write(to.clone(), to.range.map(|_| self.dice.u32(..)).collect()),
            _ => Work::ClearPoison(to),
        }
    }

    fn queue(&mut self, lane: usize, work: &Work) {
        let Lane { stream, unreported, .. } = &mut self.lanes[lane];
        let outcome = work.queue(&mut self.buffers, stream).map_err(|error| culprit(&error));
        match *work {
            Work::Launch { number, panics: true, .. } if is_gpu(stream) => {
                unreported.push(number);
                assert_eq!(outcome, Ok(()), "seed {}", self.seed);
            }
            Work::Launch { number, panics: true, .. } => assert_eq!(outcome, Err(number)),
            _ => assert_eq!(outcome, Ok(()), "seed {}: {work:?}", self.seed),
        }
        self.model.apply(work, false);
    }

    /// More work than a page of the journal or the list of parts holds, with no wait.
    fn burst(&mut self, device: usize) {
        let (count, lane) =
            (if self.dice.usize(..30) == 0 { 2500 } else { 150 }, self.lane_of(device));
        let is_on_one_stream = self.dice.bool();
        for _ in 0..count {
            let lane = if is_on_one_stream { lane } else { self.lane_of(device) };
            let work = self.short_work(device, 20, 1);
            self.queue(lane, &work);
        }
    }

    fn copy_between_devices(&mut self, source: usize) {
        let (target, len) = (self.dice.usize(..self.devices.len()), self.dice.usize(..=self.len));
        let (from, to) = (self.part(source, len), self.part(target, len));
        let lane = if self.dice.bool() { self.lane_of(source) } else { self.lane_of(target) };
        if are_apart(&from, &to) {
            self.queue(lane, &Work::Copy { from, to });
        }
    }

    /// Drops a buffer whose work may be in flight, for a new one or for a copy of any.
    fn replace_buffer(&mut self, device: usize, lane: usize) {
        let (buffer, source) = (self.buffer_of(device), self.dice.usize(..self.buffers.len()));
        let [to, from] = [buffer, source].map(|buffer| Part { buffer, range: 0..self.len });
        let stream = &self.lanes[lane].stream;
        let (new, work) = match self.dice.bool() {
            true => (stream.zeros(self.len), Work::Fill(to, 0)),
            false => (stream.copy_of(self.buffers[source].all()), Work::Copy { from, to }),
        };
        self.buffers[buffer] = Memory::Plain(new.unwrap());
        self.model.apply(&work, false);
    }

    fn replay(&mut self, device: usize, lane: usize) {
        let is_faulty = self.dice.usize(..3) == 0;
        let odds = if is_faulty { 3 } else { 0 };
        let works: Vec<_> = (0..self.dice.usize(1..6)).map(|_| self.work(device, odds)).collect();
        let panics = works.iter().any(|work| matches!(work, Work::Launch { panics: true, .. }));
        let (Lane { stream, is_doubtful, .. }, buffers) =
            (&mut self.lanes[lane], &mut self.buffers);
        let graph = &mut self.graphs[device][usize::from(is_faulty)];
        let queue = || works.iter().try_for_each(|work| work.queue(buffers, stream));
        let mut recording = graph.record(queue).unwrap();
        for _ in 0..self.dice.usize(..3) {
            let outcome = recording.replay_on(stream).map_err(|error| culprit(&error));
            assert_eq!(outcome.is_err(), panics && !is_gpu(stream), "seed {}", self.seed);
            *is_doubtful |= panics;
            works.iter().for_each(|work| self.model.apply(work, is_faulty && is_gpu(stream)));
        }
    }

    /// Lends an input and an output at once, as for a library's function.
    fn lend(&mut self, device: usize, lane: usize) {
        let [from, to] = self.parts(device, self.len);
        let taint = self.model.taint(&to).and(self.model.taint(&from));
        let [input, output] = borrow(&mut self.buffers, [&from, &to]);
        let Lane { stream, is_doubtful, .. } = &mut self.lanes[lane];
        *is_doubtful |= taint != Taint::Clean;
        match stream.lend(input).and_then(|_input| stream.lend_mut(output).map(drop)) {
            Ok(()) => self.model.set(&to, &self.model.values(&to), taint),
            Err(error) => {
                assert_ne!(taint, Taint::Clean, "seed {}: {error}", self.seed);
                self.quoted.insert(culprit(&error));
            }
        }
    }

    /// On the default stream of a thread that exits at once.
    fn on_another_thread(&mut self, device: usize) {
        let (work, stream) = (self.work(device, 3), self.devices[device].default_stream());
        let queue = || work.queue(&mut self.buffers, &stream).map_err(|error| culprit(&error));
        let outcome = elsewhere(queue);
        assert!(outcome.is_ok() || !is_gpu(&stream), "seed {}", self.seed);
        self.model.apply(&work, false);
    }

    fn read(&mut self, part: &Part) {
        let lane = self.lane_of(part.buffer / BUFFERS_EACH);
        let outcome: Result<Vec<u32>> = match &mut self.buffers[part.buffer] {
            Memory::Pinned(pinned) if self.dice.bool() => {
                pinned.host_slice(part.range.clone()).map(<[u32]>::to_vec)
            }
            buffer => self.lanes[lane].stream.download(&buffer.all()[part.range.clone()]),
        };
        let (seed, taint) = (self.seed, self.model.taint(part));
        match outcome {
            Ok(values) => {
                assert!(!taint.is_spoiled(), "seed {seed}: {part:?} is {taint:?}");
                assert_eq!(values, self.model.values(part), "seed {seed}: {part:?}");
                self.reads.allowed += 1;
            }
            Err(error) => {
                let quoted = culprit(&error);
                let is_right = [Taint::By(quoted), Taint::BySome, Taint::Suspect].contains(&taint);
                assert!(is_right, "seed {seed}: {part:?} is {taint:?}, but {error}");
                assert!(
                    error.kind() == ErrorKind::Panic && error.to_string().contains("clear_poison")
                );
                self.quoted.insert(quoted);
                self.reads.refused += 1;
            }
        }
    }

    /// It reports the first panic, and may pass over only those that a read has quoted.
    fn synchronize(&mut self, lane: usize) {
        let Lane { stream, unreported, is_doubtful } = &mut self.lanes[lane];
        let reported = stream.synchronize().err().map(|error| culprit(&error));
        let due = unreported.iter().position(|number| !self.quoted.contains(number));
        let allowed = &unreported[..due.map_or(unreported.len(), |due| due + 1)];
        let is_right = reported.map_or(due.is_none(), |it| *is_doubtful || allowed.contains(&it));
        assert!(is_right, "seed {}: it reported {reported:?} of {unreported:?}", self.seed);
        (*unreported, *is_doubtful) = Default::default();
    }
}

fn is_gpu(stream: &Stream) -> bool {
    matches!(stream.device().backend(), Backend::Cuda | Backend::Hip)
}

fn are_apart(a: &Part, b: &Part) -> bool {
    a.buffer != b.buffer || a.range.end <= b.range.start || b.range.end <= a.range.start
}
