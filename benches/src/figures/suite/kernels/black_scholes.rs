//! The prices of a European call and put, one option in each thread.

use super::prelude::*;

plain_and_specialised! {
    #[gpu_kernel(fuse)]
    fn black_scholes(
        #[specialize] rate: f32,
        #[specialize] volatility: f32,
        spots: &[f32],
        strikes: &[f32],
        terms: &[f32],
        prices: &mut [Vector<f32, 2>],
    ) {
        let i = global_idx().x;
        if i < prices.len() {
            let (spot, strike, years) = (spots[i], strikes[i], terms[i]);
            let spread = volatility * years.sqrt();
            let drift = (rate + 0.5 * volatility * volatility) * years;
            let d1 = ((spot / strike).ln() + drift) / spread;
            let discounted = strike * (-rate * years).exp();
            let call = spot * d1.normal_cdf() - discounted * (d1 - spread).normal_cdf();
            prices[i] = Vector::new([call, call - spot + discounted]);
        }
    }
}

pub const CASE: Case = Case {
    kernel: || kernel!(plain::black_scholes),
    cuda: include_str!("black_scholes.cu"),
    unit: "option",
    kind: Kind::Chain,
    shapes: Shapes {
        small: &[1 << 14],
        large: &[1 << 25],
        odd: &[25_000_009],
        traced: &[1 << 10],
        tiny: &[1003],
    },
    pose,
};

fn pose(trial: &mut Trial) -> Result {
    let ([len], rate, volatility) = (trial.shape(), 0.02, 0.3);
    let (spots, strikes) = (trial.reals(len, 5.0..30.0)?, trial.reals(len, 1.0..100.0)?);
    let terms = trial.reals(len, 0.25..10.0)?;
    let price = |at: usize| {
        let (i, sign) = (at / 2, [1.0, -1.0][at % 2]);
        let spread = f64::from(volatility) * terms.at(i).sqrt();
        let discounted = strikes.at(i) * (-f64::from(rate) * terms.at(i)).exp();
        let middle = (spots.at(i) / discounted).ln() / spread;
        let chance = |shift: f64| (sign * (middle + shift * spread)).normal_cdf();
        sign * (spots.at(i) * chance(0.5) - discounted * chance(-0.5))
    };
    trial.run(Problem {
        units: len,
        output: vec![f32::NAN; 2 * len],
        reference: Reference::within(3e-4, &price),
        ours: &|turn, prices| {
            let (spots, strikes, terms) = (&spots.ours, &strikes.ours, &terms.ours);
            let prices = prices.as_vectors_mut()?;
            launch_as!(turn, black_scholes, cover(len), any of LINES,
                (rate, volatility, spots, strikes, terms, prices))
        },
        peer: Counterpart::covering(
            [len, 1],
            [THREADS, 1],
            &[
                float(rate),
                float(volatility),
                spots.peer(),
                strikes.peer(),
                terms.peer(),
                Output,
                int(len),
            ],
        ),
    })
}
