//! Takes turns between two contestants, and prints how they compare.

use std::time::Instant;

use benches::Result;

pub struct Session {
    /// Small sizes, and no verdict on times.
    pub is_quick: bool,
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
        let mut samples = [Vec::new(), Vec::new()];
        for round in 0..=self.size(rounds, 1) {
            for side in [round % 2, 1 - round % 2] {
                let sample = if side == 0 { ours()? } else { peer()? };
                samples[side].extend((round > 0).then_some(sample));
            }
        }
        Ok(samples.map(|mut samples| {
            samples.sort_by(f64::total_cmp);
            samples[samples.len() / 2]
        }))
    }

    pub fn heading(&self, title: &str, peer: &str) {
        println!("{title}\n  {:<34}{:>10}{peer:>10}{:>8}  target", "", "ours", "ratio");
    }

    pub fn row(&mut self, label: &str, [ours, peer]: [f64; 2], target: Option<Target>) {
        let ratio = ours / peer;
        let judged = target.map(|target| match target {
            Target::AtMost(bound) => (format!("<= {bound:.2}"), ratio <= bound),
            Target::AtLeast(bound) => (format!(">= {bound:.2}"), ratio >= bound),
        });
        let verdict = match judged {
            None => "none".into(),
            Some((bound, _)) if self.is_quick => format!("{bound} not judged"),
            Some((bound, met)) => {
                self.missed |= !met;
                format!("{bound} {}", if met { "met" } else { "MISSED" })
            }
        };
        println!("  {label:<34}{ours:>10.1}{peer:>10.1}{ratio:>8.2}  {verdict}");
    }
}
