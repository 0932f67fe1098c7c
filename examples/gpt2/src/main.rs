//! Continues a prompt with GPT-2. The text goes to standard output, and progress to standard error.

use anyhow::{Error, Result};
use clap::{Parser, ValueEnum};
use gpt2::Checkpoint;
use gpt2_model::{Precision, Sampling};
use kernel_runtime::Device;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind::BrokenPipe, Write};
use std::process::ExitCode;
use std::time::Instant;

/// Continues a prompt with GPT-2, on a GPU if there is one
#[derive(Parser)]
#[command(allow_negative_numbers = true)]
struct Options {
    /// The text to continue
    prompt: String,
    /// A name on the Hugging Face hub, or a folder with config.json, tokenizer.json and
    /// model.safetensors
    #[arg(long, default_value = "distilbert/distilgpt2")]
    model: String,
    /// The most tokens to add
    #[arg(long, default_value_t = 50)]
    tokens: usize,
    /// How the weights are stored
    #[arg(long, default_value = "f32", ignore_case = true)]
    weights: Weights,
    /// Always take the likeliest token
    #[arg(long, conflicts_with_all = ["temperature", "top_k"])]
    greedy: bool,
    /// Higher is more surprising
    #[arg(long, default_value_t = 0.8)]
    temperature: f32,
    /// Draw from only so many of the likeliest tokens, or with 0 from all
    #[arg(long, default_value_t = 50)]
    top_k: usize,
    /// Repeat the draws of an earlier run
    #[arg(long)]
    seed: Option<u64>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Weights {
    F32,
    #[value(aliases = ["i8", "q8"])]
    Int8,
}

fn run(options: Options) -> Result<()> {
    let Options { temperature, top_k, .. } = options;
    let seed = options.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32);
    let sampling =
        if options.greedy { Sampling::GREEDY } else { Sampling { temperature, top_k, seed } };
    let precision = match options.weights {
        Weights::F32 => Precision::F32,
        Weights::Int8 => Precision::Int8,
    };

    // Whatever can be refused is refused before the weights are downloaded.
    sampling.check().map_err(Error::from_boxed)?;
    let device = Device::best()?;
    let checkpoint = Checkpoint::open(&options.model)?;
    let prompt = checkpoint.text.tokens(&options.prompt)?;
    checkpoint.config.check_prompt(&prompt).map_err(Error::from_boxed)?;

    eprintln!("Loading {} on {} ({})", options.model, device.name(), device.backend());
    let model = checkpoint.load(&device, precision)?;
    eprintln!("Reading the prompt. A first run also tunes the kernels");
    let start = Instant::now();
    let generation = model.generate(&prompt, sampling).map_err(Error::from_boxed)?;

    let (mut count, mut has_ended) = (0, false);
    let tokens = generation.take(options.tokens).take_while(|token| {
        has_ended = token.as_ref().is_ok_and(|&token| Some(token) == checkpoint.end_of_text);
        count += 1;
        !has_ended
    });
    write!(io::stdout(), "{}", options.prompt)?;
    checkpoint.text.stream(tokens.map(|token| token.map_err(Error::from_boxed)), io::stdout())?;

    let seconds = start.elapsed().as_secs_f64();
    eprintln!("{count} tokens in {seconds:.2} s, {:.0} a second", count as f64 / seconds);
    if has_ended {
        eprintln!("The model ended the text");
    } else if count < options.tokens {
        eprintln!("The model can read no more than {} tokens", checkpoint.config.context);
    }
    if sampling.temperature > 0.0 && options.seed.is_none() {
        eprintln!("Repeat this with --seed {seed}");
    }
    Ok(())
}

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
