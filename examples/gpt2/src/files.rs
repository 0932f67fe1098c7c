//! Finds a model's files, in a folder or on the hub.

use anyhow::{Context, Result, bail};
use hf_hub::Cache;
use hf_hub::api::tokio::ApiBuilder;
use std::env;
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
    // The same settings as Python's client, so that the two share a cache.
    let setting = |name| env::var(name).ok().filter(|value| !value.trim().is_empty());
    let folder = setting("HF_HUB_CACHE")
        .or_else(|| Some(setting("HF_HOME")? + "/hub"))
        .or_else(|| Some(setting("XDG_CACHE_HOME")? + "/huggingface/hub"));
    let cache = match folder {
        Some(folder) => Cache::new(std::path::absolute(folder)?),
        None => Cache::default(),
    };
    if let Some(path) = cache.model(model.into()).get(file) {
        return Ok(path);
    }
    let mut client = ApiBuilder::from_cache(cache);
    if let Some(endpoint) = setting("HF_ENDPOINT") {
        client = client.with_endpoint(endpoint.trim().trim_end_matches('/').into());
    }
    if let Some(token) = setting("HF_TOKEN") {
        client = client.with_token(Some(token.trim().into()));
    }
    eprintln!("Downloading {file} of {model}");
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    Ok(runtime.block_on(client.build()?.model(model.into()).download(file))?)
}
