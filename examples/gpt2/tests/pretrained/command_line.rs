//! The program as people run it, on the real model and on small folders with something wrong.

use crate::DISTILGPT2;
use gpt2_model::{Config, Model, Precision, seeded};
use kernel_runtime::Device;
use safetensors::{Dtype, serialize_to_file, tensor::TensorView};
use serde_json::json;
use std::cell::RefCell;
use std::fs;
use std::process::Command;
use tempfile::TempDir;

/// What it wrote to standard output if it succeeded, or else to standard error.
fn run(model: &str, arguments: &[&str]) -> Result<String, String> {
    let mut program = Command::new(env!("CARGO_BIN_EXE_gpt2"));
    let output = program.args(["--model", model]).args(arguments).output().unwrap();
    match output.status.code() {
        Some(0) => Ok(String::from_utf8(output.stdout).unwrap()),
        Some(1) => Err(String::from_utf8(output.stderr).unwrap()),
        _ => panic!("{output:?}"),
    }
}

/// A whole model, whose tokens are the letters from `a` to `d`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let config = json!({"vocab_size": 4, "n_positions": 8, "n_embd": 32, "n_head": 2,
            "n_layer": 1, "layer_norm_epsilon": 1e-5});
        let bytes = json!({"type": "ByteLevel", "add_prefix_space": false, "trim_offsets": true});
        let model = json!({"type": "BPE", "vocab": {"a": 0, "b": 1, "c": 2, "d": 3}, "merges": []});
        let tokenizer = json!({"version": "1.0", "model": model, "decoder": bytes});
        fs::write(folder.0.path().join("config.json"), config.to_string()).unwrap();
        fs::write(folder.0.path().join("tokenizer.json"), tokenizer.to_string()).unwrap();

        let tensors = RefCell::new(Vec::new());
        let note = |name: &str, shape: &[usize]| {
            let numbers = seeded(name, shape)?;
            let bytes = Vec::from_iter(numbers.iter().flat_map(|x| x.to_le_bytes()));
            tensors.borrow_mut().push((name.to_owned(), shape.to_vec(), bytes));
            Ok(numbers)
        };
        let config =
            Config { vocabulary: 4, context: 8, width: 32, heads: 2, layers: 1, epsilon: 1e-5 };
        Model::load(&Device::best().unwrap(), config, Precision::F32, &note).unwrap();
        let tensors = tensors.into_inner();
        let views = tensors.iter().map(|(name, shape, bytes)| {
            (name, TensorView::new(Dtype::F32, shape.clone(), bytes).unwrap())
        });
        serialize_to_file(views, None, &folder.0.path().join("model.safetensors")).unwrap();
        folder
    }

    fn with(self, file: &str, change: impl FnOnce(&mut Vec<u8>)) -> Self {
        let mut bytes = fs::read(self.0.path().join(file)).unwrap();
        change(&mut bytes);
        fs::write(self.0.path().join(file), bytes).unwrap();
        self
    }

    fn run(&self, arguments: &[&str]) -> Result<String, String> {
        run(self.0.path().to_str().unwrap(), arguments)
    }

    #[track_caller]
    fn refuses(&self, prompt: &str, words: &[&str]) {
        let error = self.run(&[prompt]).unwrap_err();
        assert!(words.iter().all(|word| error.contains(word)), "{error}");
    }
}

#[test]
fn it_prints_the_prompt_and_what_follows() {
    let checkpoint = gpt2::Checkpoint::open(DISTILGPT2).unwrap();
    let case = &crate::cases(include_str!("distilgpt2.jsonl"))[1];
    let mut expected = case.prompt.clone().into_bytes();
    checkpoint.text.stream(case.tokens.iter().copied().map(Ok), &mut expected).unwrap();
    let text = run(DISTILGPT2, &["--greedy", "--tokens", "50", &case.prompt]).unwrap();
    assert_eq!(text, String::from_utf8(expected).unwrap());
}

#[test]
fn a_folder_generates_until_its_context_is_full() {
    let (folder, arguments) = (Folder::new(), ["--weights", "int8", "--seed", "7", "abc"]);
    let text = folder.run(&arguments).unwrap();
    assert!(text.starts_with("abc") && text.trim_end().len() == 9, "{text}");
    assert_eq!(folder.run(&arguments).unwrap(), text);
}

#[test]
fn a_bad_prompt_or_name_is_refused() {
    Folder::new().refuses("", &["the prompt is empty"]);
    Folder::new().refuses("abcdabcda", &["has 9 tokens", "only 8"]);
    assert!(run("./no/such/folder", &["a"]).unwrap_err().contains("neither a folder nor"));
}

#[test]
fn a_missing_or_damaged_file_is_named() {
    for file in ["config.json", "tokenizer.json", "model.safetensors"] {
        let folder = Folder::new().with(file, |bytes| bytes.truncate(bytes.len() - 1));
        folder.refuses("a", &[file, "damaged"]);
        fs::remove_file(folder.0.path().join(file)).unwrap();
        folder.refuses("a", &["cannot read", file]);
    }
    let not_a_number = |bytes: &mut Vec<u8>| *bytes.last_chunk_mut().unwrap() = [0xff; 4];
    Folder::new().with("model.safetensors", not_a_number).refuses("a", &["not all finite"]);
}

#[test]
fn a_configuration_that_does_not_fit_is_explained() {
    let with = |name: &str, value| {
        Folder::new().with("config.json", |bytes| {
            let mut config: serde_json::Value = serde_json::from_slice(bytes).unwrap();
            config[name] = value;
            *bytes = config.to_string().into();
        })
    };
    with("n_embd", json!(64)).refuses("a", &["wte.weight has the shape [4, 32]", "[4, 64]"]);
    with("n_layer", json!(2)).refuses("a", &["no tensor h.1.ln_1.weight"]);
    with("n_head", json!(5)).refuses("a", &["each head's share"]);
    with("model_type", json!("bert")).refuses("a", &["model_type is \"bert\""]);
}
