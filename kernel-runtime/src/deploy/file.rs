//! An export as bytes: the magic, the format's version, a checksum of the body, and the body.

use super::Export;
use crate::jit::machine_code::shipped::Shipped;
use kernel_driver::{Format, Image, Output};
use kernel_support::digest::Digest;
use kernel_support::record::{Reader, Writer};
use std::sync::Arc;

pub(super) const MAGIC: &[u8] = b"\x89kernel-runtime\0";
const VERSION: u64 = 1;

pub(super) fn encode(outputs: &[Output], all: &[Shipped]) -> Vec<u8> {
    let mut body = Writer::default();
    body.text(&outputs.iter().map(Output::to_string).collect::<Vec<_>>().join(" "));
    for Shipped { name, is_specialised, fingerprint, format, image } in all {
        format.write(body.text(name).number((*is_specialised).into()).digest(*fingerprint));
        image.write(&mut body);
    }
    let mut file = Writer(MAGIC.to_vec());
    file.number(VERSION).digest(Digest::of(&[&body.0])).bytes(&body.0);
    file.0
}

/// The `Err` continues a sentence about the kernels.
pub(super) fn decode(bytes: &[u8]) -> Result<Export, String> {
    const AGAIN: &str = "copy the file again as binary, or export again";
    let Some(mut file) = bytes.strip_prefix(MAGIC).map(Reader) else {
        let what = if bytes.is_empty() { "the file is empty" } else { "this is some other file" };
        return Err(format!("are missing: {what}; make one with `Precompile::export`"));
    };
    let cut_short = || format!("are cut short: {AGAIN}");
    let version: u64 = file.number().ok_or_else(cut_short)?;
    if version != VERSION {
        return Err(format!(
            "have format {version}, and this release reads format {VERSION}: export again"
        ));
    }
    let (checksum, body) = file.digest().zip(file.bytes()).ok_or_else(cut_short)?;
    let is_whole = file.0.is_empty() && checksum == Digest::of(&[body]);
    let export = is_whole.then(|| decode_body(Reader(body))).flatten();
    export.ok_or_else(|| format!("are damaged: {AGAIN}"))
}

fn decode_body(mut body: Reader) -> Option<Export> {
    let outputs = body.text()?.split(' ').map(|name| name.parse().ok()).collect::<Option<_>>()?;
    let mut all = Vec::new();
    while !body.0.is_empty() {
        all.push(Shipped {
            name: body.text()?.to_owned(),
            is_specialised: body.number::<u8>()? != 0,
            fingerprint: body.digest()?,
            format: Format::read(&mut body)?,
            image: Arc::new(Image::read(&mut body)?),
        });
    }
    Some(Export::new(outputs, all))
}
