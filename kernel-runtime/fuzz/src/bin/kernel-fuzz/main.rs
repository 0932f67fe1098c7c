//! Compares the C++ of random device functions with rustc's build. `scripts/fuzz` runs it.

mod batch;
mod generate;
mod indexing;
mod reduce;

use batch::{Batch, Check, PER_KERNEL, Verdict};
use generate::{Profile, program};
use std::error::Error;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const USAGE: &str = "\
usage: scripts/fuzz COMMAND [--seed FIRST] [--count N] [--profile debug|release]

  run [--reduce]  compare with rustc on the emulator; --reduce shrinks each function that fails
  indices         launch random kernels at the edges of their slices, to test the prover
  compile         compile with the real NVRTC and hipRTC
  write FOLDER    build test programs that compare with rustc on a machine's own GPU
  show            print the functions
  sensitivity     measure how often a change to one expression changes a function's results

Each seed gives one function. The defaults are seed 0, 100 functions and both profiles.
With --seed alone, the count is 1.";

/// How many functions share a run of rustc.
const PER_BUILD: usize = 4 * PER_KERNEL;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    match command() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn command() -> Result<()> {
    let mut arguments = pico_args::Arguments::from_env();
    if arguments.contains(["-h", "--help"]) {
        println!("{USAGE}");
        return Ok(());
    }
    let command = arguments.subcommand()?.unwrap_or_default();
    let first: Option<u64> = arguments.opt_value_from_str("--seed")?;
    let count = arguments.opt_value_from_str("--count")?.unwrap_or(first.map_or(100, |_| 1));
    let seeds = first.unwrap_or(0)..first.unwrap_or(0).saturating_add(count);
    let profile: Option<String> = arguments.opt_value_from_str("--profile")?;
    let profiles: &[Profile] = match profile.map(|name| name.to_lowercase()).as_deref() {
        None => &[Profile::Debug, Profile::Release],
        Some("debug") => &[Profile::Debug],
        Some("release") => &[Profile::Release],
        Some(other) => return Err(format!("`{other}` is no profile: use debug or release").into()),
    };
    let (reduces, rest) = (arguments.contains("--reduce"), arguments.finish());
    if seeds.is_empty() {
        return Err("there is no seed to try: give a --count of 1 or more".into());
    }
    match (command.as_str(), &rest[..]) {
        ("run", []) => fuzz(seeds, profiles, emulated, reduces),
        ("indices", []) => fuzz(seeds, profiles, launched, false),
        ("compile", []) => fuzz(seeds, profiles, |_, _| Check::RealCompilers, reduces),
        ("write", [folder]) => {
            profiles.iter().try_for_each(|p| write(seeds.clone(), *p, folder.as_ref()))
        }
        ("sensitivity", []) => profiles.iter().try_for_each(|p| sensitivity(seeds.clone(), *p)),
        ("show", []) => {
            profiles
                .iter()
                .flat_map(|p| texts(seeds.clone(), *p))
                .for_each(|text| println!("{text}"));
            Ok(())
        }
        _ => Err(USAGE.into()),
    }
}

fn texts(seeds: impl Iterator<Item = u64>, profile: Profile) -> Vec<String> {
    seeds.map(|seed| program(seed, profile, &[]).text).collect()
}

/// Each seed meets both dialects, one in each profile, and the pairing changes with each build.
fn emulated(build: u64, profile: Profile) -> Check {
    Check::Backend(if build.is_multiple_of(2) == (profile == Profile::Debug) {
        "cuda"
    } else {
        "hip"
    })
}

fn launched(build: u64, profile: Profile) -> Check {
    match emulated(build, profile) {
        Check::Backend(name) => Check::Launches(name),
        other => other,
    }
}

fn fuzz(
    seeds: Range<u64>,
    profiles: &[Profile],
    check: fn(u64, Profile) -> Check,
    reduces: bool,
) -> Result<()> {
    let (mut failures, mut returned, mut panicked) = (0, 0, 0);
    let mut batch = Batch::new(Profile::Debug, Check::Host)?;
    // Builds are aligned, so that a seed is replayed on the dialect where it failed.
    let size = PER_BUILD as u64;
    for build in seeds.start / size..seeds.end.div_ceil(size) {
        let seeds = seeds.start.max(build * size)..seeds.end.min((build + 1).saturating_mul(size));
        for &profile in profiles {
            (batch.profile, batch.check) = (profile, check(build, profile));
            let texts = match batch.check {
                Check::Launches(_) => seeds.clone().map(indexing::kernel).collect(),
                _ => texts(seeds.clone(), profile),
            };
            let verdicts = batch.judge(&texts, PER_KERNEL)?;
            for ((seed, text), verdict) in seeds.clone().zip(texts).zip(verdicts) {
                match verdict {
                    Verdict::Agrees { returns, panics, .. } => {
                        returned += returns;
                        panicked += panics;
                    }
                    Verdict::Fails(stage, how) => {
                        failures += 1;
                        let (text, how) = if reduces {
                            reduce::reduce(&batch, seed, stage, how)?
                        } else {
                            (text, how)
                        };
                        println!("FAILED seed {seed}, {profile:?}, {:?}: {how}", batch.check);
                        text.lines()
                            .zip(1..)
                            .for_each(|(line, number)| println!("{number:4} {line}"));
                    }
                }
            }
            println!(
                "seeds {seeds:?}, {profile:?}, {:?}. So far {failures} failed; on the host, {returned} runs \
                 returned and {panicked} panicked",
                batch.check
            );
        }
    }
    match failures {
        0 => Ok(()),
        _ => {
            Err(format!("{failures} failed. Shrink one with --seed, --profile and --reduce").into())
        }
    }
}

fn write(seeds: Range<u64>, profile: Profile, folder: &Path) -> Result<()> {
    let batch = Batch::new(profile, Check::RealCompilers)?;
    let texts = texts(seeds.clone(), profile);
    // Named by their seeds, which is what the tests print.
    let modules: Vec<_> = (usize::try_from(seeds.start)?..).zip(&texts).collect();
    batch.build(&modules, PER_KERNEL)??;
    let path: PathBuf = folder.join(format!("fuzz-{}.{profile:?}", seeds.start).to_lowercase());
    std::fs::create_dir_all(folder)?;
    std::fs::copy(batch.program(), &path)?;
    println!("{}", path.display());
    Ok(())
}

/// Replaces one expression of each function with a literal, and counts the results that notice.
fn sensitivity(seeds: Range<u64>, profile: Profile) -> Result<()> {
    let mut texts = Vec::new();
    for seed in seeds {
        let original = program(seed, profile, &[]);
        let expressions: Vec<_> = original.nodes.iter().filter(|node| node.is_expr).collect();
        if let Some(node) = fastrand::Rng::with_seed(seed).choice(expressions) {
            let changed = program(seed, profile, &[node.id]).text;
            if changed != original.text {
                texts.extend([original.text, changed]);
            }
        }
    }
    let fingerprint = |verdict| match verdict {
        Verdict::Agrees { fingerprint, .. } => Ok(fingerprint),
        Verdict::Fails(_, how) => Err(how),
    };
    let verdicts = Batch::new(profile, Check::Host)?.judge(&texts, texts.len())?;
    let fingerprints =
        verdicts.into_iter().map(fingerprint).collect::<std::result::Result<Vec<_>, _>>()?;
    let noticed = fingerprints.chunks(2).filter(|pair| pair[0] != pair[1]).count();
    println!("{profile:?}: {noticed} of {} changes altered the results", texts.len() / 2);
    Ok(())
}
