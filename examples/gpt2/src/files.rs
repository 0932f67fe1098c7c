//! Finds a model's files, in a folder or on the hub.

use anyhow::{Context, Result, bail};
use hf_hub::HFClientSync;
use hf_hub::progress::{DownloadEvent, ProgressEvent, ProgressHandler};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::{Path, PathBuf};

/// The path of `file` in the folder `model`, or else in the hub's cache, where it is fetched once.
pub fn find(model: &str, file: &str) -> Result<PathBuf> {
    if Path::new(model).is_dir() {
        Ok(Path::new(model).join(file))
    } else if is_hub_name(model) {
        download(model, file).with_context(|| {
            format!("`{model}` is not a folder, and its {file} cannot be downloaded from the hub")
        })
    } else {
        bail!("`{model}` is neither a folder nor a model's name, such as distilbert/distilgpt2")
    }
}

fn is_hub_name(name: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.chars().all(|each| each.is_ascii_alphanumeric() || "-_.".contains(each))
    };
    name.splitn(2, '/').all(is_part)
}

fn download(model: &str, file: &str) -> Result<PathBuf> {
    let (owner, name) = hf_hub::split_id(model);
    let repository = HFClientSync::new()?.model(owner, name);
    let request = || repository.download_file().filename(file);
    if let Ok(cached) = request().local_files_only(true).send() {
        return Ok(cached);
    }
    eprintln!("Downloading {file} of {model}");
    let style = ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes}, {eta} left")?;
    Ok(request().progress(Bar(ProgressBar::no_length().with_style(style))).send()?)
}

struct Bar(ProgressBar);

impl ProgressHandler for Bar {
    fn on_progress(&self, event: &ProgressEvent) {
        let ProgressEvent::Download(event) = event else { return };
        match event {
            DownloadEvent::Start { total_bytes, .. } => self.0.set_length(*total_bytes),
            DownloadEvent::Progress { files } => {
                files.iter().for_each(|file| self.0.set_position(file.bytes_completed));
            }
            DownloadEvent::AggregateProgress { bytes_completed, .. } => {
                self.0.set_position(*bytes_completed);
            }
            DownloadEvent::Complete => self.0.finish_and_clear(),
        }
    }
}
