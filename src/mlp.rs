//! The small network of Shi, Zettlemoyer and Wang 2021: eight hidden units over features of which the first few are
//! counts, which enter as ln(count + |θ|) with θ learned.

use crate::error::Result;
use crate::random::Random;
use crate::stored::{Stored, damaged};

const HIDDEN: usize = 8;
const MAX_INPUTS: usize = 32;
const SMALLEST_OFFSET: f32 = 1e-6;
const LEARNING_RATE: f32 = 5e-4;

type Units = [f32; HIDDEN];

/// `CLASSES` is 1 for a yes or no by a sigmoid, and otherwise the classes of a softmax.
#[derive(Clone, Debug)]
pub struct Mlp<const CLASSES: usize> {
    counts: usize,
    inputs: usize,
    parameters: Vec<f32>,
}

/// Where each part lies in the parameters, and so in their gradient. The offsets θ come first.
struct Layout {
    /// A row per input, then the hidden biases.
    hidden: usize,
    /// A row per class.
    output: usize,
    output_biases: usize,
    end: usize,
}

struct Pass<const CLASSES: usize> {
    inputs: [f32; MAX_INPUTS],
    hidden: Units,
    logits: [f32; CLASSES],
}

pub fn sigmoid(logit: f32) -> f32 {
    1.0 / (1.0 + (-logit).exp())
}

impl<const CLASSES: usize> Mlp<CLASSES> {
    pub fn new(counts: usize, inputs: usize, random: &mut Random) -> Self {
        let mut network = Self { counts, inputs, parameters: vec![1.0; counts] };
        let Layout { output, end, .. } = network.layout();
        let fan_in = |place| if place < output { inputs } else { HIDDEN };
        network.parameters.extend((counts..end).map(|place| random.signed() / (fan_in(place) as f32).sqrt()));
        network
    }

    fn layout(&self) -> Layout {
        let output = self.counts + (self.inputs + 1) * HIDDEN;
        let output_biases = output + CLASSES * HIDDEN;
        Layout { hidden: self.counts, output, output_biases, end: output_biases + CLASSES }
    }

    fn rows(&self, start: usize) -> &[Units] {
        self.parameters[start..].as_chunks().0
    }

    fn shifted_count(&self, features: &[f32], input: usize) -> f32 {
        features[input] + self.parameters[input].abs().max(SMALLEST_OFFSET)
    }

    fn forward(&self, features: &[f32]) -> Pass<CLASSES> {
        let (layout, mut inputs) = (self.layout(), [0.0; MAX_INPUTS]);
        let weights = self.rows(layout.hidden);
        let mut hidden = weights[self.inputs];
        for input in 0..self.inputs {
            inputs[input] =
                if input < self.counts { self.shifted_count(features, input).ln() } else { features[input] };
            hidden = std::array::from_fn(|unit| hidden[unit] + inputs[input] * weights[input][unit]);
        }
        let hidden = hidden.map(|sum| sum.max(0.0));
        let logits = std::array::from_fn(|class| {
            let terms = self.rows(layout.output)[class].iter().zip(hidden).map(|(weight, unit)| weight * unit);
            self.parameters[layout.output_biases + class] + terms.sum::<f32>()
        });
        Pass { inputs, hidden, logits }
    }

    pub fn logits(&self, features: &[f32]) -> [f32; CLASSES] {
        self.forward(features).logits
    }

    pub fn probabilities(logits: [f32; CLASSES]) -> [f32; CLASSES] {
        if CLASSES == 1 {
            return logits.map(sigmoid);
        }
        let peak = logits.into_iter().fold(f32::MIN, f32::max);
        let weights = logits.map(|logit| (logit - peak).exp());
        weights.map(|weight| weight / weights.iter().sum::<f32>())
    }

    /// Adds `weight` times the gradient of the cross-entropy to `truth`.
    fn add_gradient(&self, features: &[f32], truth: [f32; CLASSES], weight: f32, gradient: &mut [f32]) {
        let (layout, pass) = (self.layout(), self.forward(features));
        let mut add_row =
            |start: usize, row: Units| gradient[start..].iter_mut().zip(row).for_each(|(sum, term)| *sum += term);
        let probabilities = Self::probabilities(pass.logits);
        let errors: [f32; CLASSES] = std::array::from_fn(|class| weight * (probabilities[class] - truth[class]));
        let mut blame = [0.0; HIDDEN];
        for (class, (error, weights)) in errors.into_iter().zip(self.rows(layout.output)).enumerate() {
            add_row(layout.output + class * HIDDEN, pass.hidden.map(|unit| error * unit));
            blame =
                std::array::from_fn(
                    |unit| if pass.hidden[unit] > 0.0 { blame[unit] + error * weights[unit] } else { 0.0 },
                );
        }
        for (input, &value) in pass.inputs[..self.inputs].iter().chain(&[1.0]).enumerate() {
            add_row(layout.hidden + input * HIDDEN, blame.map(|blame| blame * value));
        }
        gradient[layout.output_biases..].iter_mut().zip(errors).for_each(|(sum, error)| *sum += error);
        for (input, weights) in self.rows(layout.hidden)[..self.counts].iter().enumerate() {
            let through: f32 = weights.iter().zip(blame).map(|(weight, blame)| weight * blame).sum();
            gradient[input] += through * self.parameters[input].signum() / self.shifted_count(features, input);
        }
    }

    /// `None` unless they are finite, and as many as the layout has.
    pub fn from_parameters(counts: usize, inputs: usize, parameters: Vec<f32>) -> Option<Self> {
        let network = Self { counts, inputs, parameters };
        let fits = network.parameters.len() == network.layout().end;
        (fits && network.parameters.iter().all(|value| value.is_finite())).then_some(network)
    }

    pub fn store(&self, stored: &mut Stored, name: &str) {
        stored.put(name, &self.parameters);
    }

    pub fn restore(stored: &Stored, name: &str, counts: usize, inputs: usize) -> Result<Self> {
        Self::from_parameters(counts, inputs, stored.get(name)?).ok_or_else(|| damaged(name))
    }
}

/// Adam (Kingma and Ba 2015) with its usual constants.
pub struct Trainer<const CLASSES: usize> {
    pub network: Mlp<CLASSES>,
    gradient: Vec<f32>,
    weight: f32,
    /// Running means of the gradient and of its square.
    moments: Vec<[f32; 2]>,
    steps: i32,
}

impl<const CLASSES: usize> Trainer<CLASSES> {
    pub fn new(network: Mlp<CLASSES>) -> Self {
        let count = network.parameters.len();
        Self { network, gradient: vec![0.0; count], weight: 0.0, moments: vec![[0.0; 2]; count], steps: 0 }
    }

    /// Adds an example to the batch.
    pub fn add(&mut self, features: &[f32], truth: [f32; CLASSES], weight: f32) {
        self.network.add_gradient(features, truth, weight, &mut self.gradient);
        self.weight += weight;
    }

    /// Descends the batch's mean loss, and starts a new batch.
    pub fn step(&mut self) {
        self.steps += 1;
        let warm = [0.9f32, 0.999].map(|decay| 1.0 - decay.powi(self.steps));
        let weight = std::mem::take(&mut self.weight).max(f32::MIN_POSITIVE);
        for ((parameter, sum), [mean, square]) in
            self.network.parameters.iter_mut().zip(&mut self.gradient).zip(&mut self.moments)
        {
            let slope = std::mem::take(sum) / weight;
            *mean += 0.1 * (slope - *mean);
            *square += 0.001 * (slope * slope - *square);
            *parameter -= LEARNING_RATE * (*mean / warm[0]) / ((*square / warm[1]).sqrt() + 1e-8);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check_gradient<const CLASSES: usize>(truth: [f32; CLASSES], loss: impl Fn([f32; CLASSES]) -> f32) {
        let (mut network, features) = (Mlp::<CLASSES>::new(2, 4, &mut Random(3)), [0.0, 7.0, 0.4, -1.5]);
        network.parameters[1] = -0.7;
        let mut gradient = vec![0.0; network.parameters.len()];
        network.add_gradient(&features, truth, 1.0, &mut gradient);
        assert!(gradient[0] != 0.0 && gradient[1] != 0.0);
        for (place, slope) in gradient.into_iter().enumerate() {
            let [down, up] = [-1e-3, 1e-3].map(|nudge| {
                let mut nudged = network.clone();
                nudged.parameters[place] += nudge;
                loss(Mlp::probabilities(nudged.logits(&features)))
            });
            assert!(((up - down) / 2e-3 - slope).abs() < 1e-3, "parameter {place}");
        }
    }

    #[test]
    fn gradients_match_finite_differences() {
        check_gradient([0.0], |[yes]| -(1.0 - yes).ln());
        check_gradient([0.0, 1.0, 0.0], |classes| -classes[1].ln());
    }

    #[test]
    fn training_learns_a_ratio_of_counts() {
        let mut random = Random(1);
        let mut trainer = Trainer::new(Mlp::<1>::new(2, 2, &mut random));
        for _ in 0..3000 {
            for _ in 0..16 {
                let counts = [random.below(50) as f32, random.below(50) as f32];
                trainer.add(&counts, [f32::from(counts[0] > counts[1])], 1.0);
            }
            trainer.step();
        }
        assert!(trainer.network.logits(&[30.0, 15.0])[0] > 1.0 && trainer.network.logits(&[4.0, 9.0])[0] < -1.0);
    }
}
