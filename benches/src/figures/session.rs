//! Takes turns between contestants, and prints how they compare.

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use benches::Result;

#[derive(Default)]
pub struct Session {
    /// Small sizes, and no verdict on times.
    pub is_quick: bool,
    /// The suite's kernels to run, or none for all of them.
    pub only: Vec<String>,
    pub out: Option<PathBuf>,
    pub missed: bool,
}

/// A bound on our figure over the peer's.
pub enum Target {
    AtMost(f64),
    AtLeast(f64),
}

/// The seconds that a piece of work takes.
pub fn time(work: impl FnOnce() -> Result) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

impl Session {
    pub fn size<T>(&self, full: T, quick: T) -> T {
        if self.is_quick { quick } else { full }
    }

    /// The median of each side's samples. One round warms up, and who goes first alternates.
    pub fn in_turns(
        &self,
        rounds: usize,
        mut ours: impl FnMut() -> Result<f64>,
        mut peer: impl FnMut() -> Result<f64>,
    ) -> Result<[f64; 2]> {
        let medians = self.in_rounds(rounds, 2, |side| if side == 0 { ours() } else { peer() })?;
        Ok([medians[0], medians[1]])
    }

    /// The same for any number of sides.
    pub fn in_rounds(
        &self,
        rounds: usize,
        sides: usize,
        mut sample: impl FnMut(usize) -> Result<f64>,
    ) -> Result<Vec<f64>> {
        let mut samples = vec![Vec::new(); sides];
        for round in 0..=self.size(rounds, 1) {
            for side in (round..round + sides).map(|turn| turn % sides) {
                let sample = sample(side)?;
                samples[side].extend((round > 0).then_some(sample));
            }
        }
        Ok(samples.into_iter().map(median).collect())
    }

    pub fn heading(&self, title: &str, peer: &str) {
        println!("{title}\n  {:<34}{:>10}{peer:>10}{:>8}  target", "", "ours", "ratio");
    }

    pub fn row(&mut self, label: &str, [ours, peer]: [f64; 2], target: Option<Target>) {
        let verdict = target.map_or("none".into(), |target| self.judge(ours / peer, target));
        println!("  {label:<34} {ours:>9.1} {peer:>9.1}{:>8.2}  {verdict}", ours / peer);
    }

    /// A row that has only a ratio.
    pub fn verdict(&mut self, label: &str, ratio: f64, target: Target) {
        println!("  {label:<54}{ratio:>8.2}  {}", self.judge(ratio, target));
    }

    fn judge(&mut self, ratio: f64, target: Target) -> String {
        let (bound, is_met) = match target {
            Target::AtMost(bound) => (format!("<= {bound:.2}"), ratio <= bound),
            Target::AtLeast(bound) => (format!(">= {bound:.2}"), ratio >= bound),
        };
        if self.is_quick {
            return format!("{bound} not judged");
        }
        self.missed |= !is_met;
        format!("{bound} {}", if is_met { "met" } else { "MISSED" })
    }

    /// Writes a file, if there is a folder for them.
    pub fn save(&self, name: &str, contents: &str) -> Result {
        let Some(folder) = &self.out else { return Ok(()) };
        let written =
            fs::create_dir_all(folder).and_then(|()| fs::write(folder.join(name), contents));
        Ok(written
            .map_err(|error| format!("cannot write {name} in {}: {error}", folder.display()))?)
    }
}
