//! GPT-2 as its paper has it, in `f64`, with no cache.

use gpt2_model::{Config, Precision, seeded};
use std::f64::consts::PI;

type Rows = Vec<Vec<f64>>;

/// The logits that follow each token of `text`, from the one at `first` on.
pub fn logits(config: Config, precision: Precision, text: &[u32], first: usize) -> Rows {
    let Config { vocabulary, context, width, heads, layers, epsilon } = config;
    let norm = |name: &str, rows: &Rows| -> Rows {
        let (gain, bias) = (vector(name, "weight", width), vector(name, "bias", width));
        let normalise = |row: &Vec<f64>| {
            let mean = row.iter().sum::<f64>() / width as f64;
            let variance = row.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / width as f64;
            let deviation = (variance + f64::from(epsilon)).sqrt();
            (0..width).map(|i| (row[i] - mean) / deviation * gain[i] + bias[i]).collect()
        };
        rows.iter().map(normalise).collect()
    };
    let linear = |name: &str, rows: &Rows, outputs: usize| -> Rows {
        let weights = matrix(&format!("{name}.weight"), rows[0].len(), outputs);
        let column = |output| weights.iter().map(|row| row[output]).collect();
        let columns = stored((0..outputs).map(column).collect(), precision);
        let bias = vector(name, "bias", outputs);
        rows.iter().map(|row| sum(&products(&columns, row), &bias)).collect()
    };
    let add = |a: &Rows, b: &Rows| -> Rows { a.iter().zip(b).map(|(a, b)| sum(a, b)).collect() };

    let words = stored(matrix("wte.weight", vocabulary, width), precision);
    let mut x = text.iter().map(|&token| words[token as usize].clone()).collect();
    x = add(&x, &matrix("wpe.weight", context, width));
    for layer in 0..layers {
        let name = |part| format!("h.{layer}.{part}");
        let projected = linear(&name("attn.c_attn"), &norm(&name("ln_1"), &x), 3 * width);
        let mixed = (1..=text.len()).map(|seen| attend(&projected[..seen], heads)).collect();
        x = add(&x, &linear(&name("attn.c_proj"), &mixed, width));

        let mut wide = linear(&name("mlp.c_fc"), &norm(&name("ln_2"), &x), 4 * width);
        wide.iter_mut().flatten().for_each(|x| *x = gelu(*x));
        x = add(&x, &linear(&name("mlp.c_proj"), &wide, width));
    }
    norm("ln_f", &x)[first..].iter().map(|row| products(&words, row)).collect()
}

/// For the last of `rows`, each of which is a query, a key and a value.
fn attend(rows: &[Vec<f64>], heads: usize) -> Vec<f64> {
    let width = rows[0].len() / 3;
    let size = width / heads;
    let mut mixed = vec![0.0; width];
    for head in (0..width).step_by(size) {
        let query = &rows[rows.len() - 1][head..][..size];
        let score = |row: &Vec<f64>| dot(query, &row[width + head..]) / (size as f64).sqrt();
        let weights = softmax(&Vec::from_iter(rows.iter().map(score)));
        for (weight, row) in weights.iter().zip(rows) {
            (head..head + size).for_each(|i| mixed[i] += weight * row[2 * width + i]);
        }
    }
    mixed
}

pub fn softmax(scores: &[f64]) -> Vec<f64> {
    let total: f64 = scores.iter().map(|score| score.exp()).sum();
    scores.iter().map(|score| score.exp() / total).collect()
}

fn gelu(x: f64) -> f64 {
    x / 2.0 * (1.0 + ((2.0 / PI).sqrt() * (x + 0.044715 * x.powi(3))).tanh())
}

/// What is left of the weights in that precision.
fn stored(mut rows: Rows, precision: Precision) -> Rows {
    if precision == Precision::Int8 {
        for block in rows.iter_mut().flat_map(|row| row.chunks_mut(32)) {
            let step = block.iter().map(|x| x.abs() as f32).fold(0.0, f32::max) / 127.0;
            block.iter_mut().for_each(|x| *x = f64::from((*x as f32 / step).round() * step));
        }
    }
    rows
}

fn matrix(name: &str, rows: usize, columns: usize) -> Rows {
    let numbers = seeded(name, &[rows, columns]).unwrap();
    numbers.chunks(columns).map(|row| row.iter().map(|&x| x.into()).collect()).collect()
}

fn vector(owner: &str, name: &str, len: usize) -> Vec<f64> {
    seeded(&format!("{owner}.{name}"), &[len]).unwrap().into_iter().map(f64::from).collect()
}

fn products(rows: &Rows, x: &[f64]) -> Vec<f64> {
    rows.iter().map(|row| dot(row, x)).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn sum(a: &[f64], b: &[f64]) -> Vec<f64> {
    a.iter().zip(b).map(|(a, b)| a + b).collect()
}
