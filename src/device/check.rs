//! Compares two devices on a tiny input that reaches every operation. Users have GPUs that we have never seen.

use half::f16;

use super::decoding::{Addend, ChoiceRule, Constraints, Decoding, Heads, Normed, Reach, Reaches};
use super::{Activation, Backend, Batch, LinkRule, Margin, PairRows, Part, Pooling, Queries, Readers, Tensor, Vectors};
use crate::error::{Error, ErrorKind, Result};
use crate::job::{Job, Stop};

const WIDTH: usize = 64;
const WORDS: usize = 11;
const SENTENCE_LENGTHS: [usize; 2] = [35, 5];
const TOKENS: usize = 40;
/// For what may have passed through e4m3, as a share of its length. Each operand that is rounded loses about 0.03.
const INNER_TOLERANCE: f32 = 0.1;

/// Each operation's name and what it gave, with indices as numbers.
type Outputs = Vec<(&'static str, Vec<f32>)>;

/// Fails, naming the operation, if a value of `tested` is further than `tolerance` from that of `reference`.
pub fn agree<A: Decoding, B: Decoding>(tested: &A, reference: &B, tolerance: f32) -> Result<()> {
    let (found, found_inner) = outputs(tested).map_err(|error| match error.kind() {
        ErrorKind::NotFinite => Error::device("the device fails its check: it computed a value that is not finite"),
        _ => error,
    })?;
    let (expected, expected_inner) = outputs(reference)?;
    compare(found, expected, |found, expected| found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= tolerance))?;
    compare(found_inner, expected_inner, |found, expected| {
        let lost: f32 = found.iter().zip(expected).map(|(a, b)| (a - b).powi(2)).sum();
        lost <= INNER_TOLERANCE.powi(2) * expected.iter().map(|value| value * value).sum::<f32>()
    })
}

fn compare(found: Outputs, expected: Outputs, are_close: impl Fn(&[f32], &[f32]) -> bool) -> Result<()> {
    for ((operation, found), (_, expected)) in found.iter().zip(expected) {
        if found.len() != expected.len() || !are_close(found, &expected) {
            return Err(Error::device(format_args!("the device fails its check: `{operation}` differs from the CPU")));
        }
    }
    Ok(())
}

/// Multiples of 1/256 within ±1/8. Their dot products are exact on every device, so choices among them agree.
fn values(count: usize, seed: u32) -> Vec<f32> {
    let mut state = seed;
    let next = || {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        ((state >> 26) as f32 - 32.0) / 256.0
    };
    std::iter::repeat_with(next).take(count).collect()
}

/// Those of all operations, and those of an encoder's layer, which may be in eight bits.
fn outputs<B: Decoding>(device: &B) -> Result<(Outputs, Outputs)> {
    let lane = &mut device.lane()?;
    let (encoded, inner) = encode(device, lane)?;
    let searches = [search(device, [17, 23], 3)?, search(device, [64, 72], 64)?].concat();
    Ok(([encoded, decode(device, lane)?, align(device, lane)?, searches].concat(), inner))
}

fn encode<B: Backend>(device: &B, lane: &mut B::Lane) -> Result<(Outputs, Outputs)> {
    let tensor = |rows, columns, seed| Tensor::from_values(&values(rows * columns, seed), columns);
    let embeddings = device.load_embeddings(&tensor(WORDS, WIDTH, 1), &tensor(TOKENS, WIDTH, 2))?;
    let gain: Vec<f32> = values(WIDTH, 3).iter().map(|value| 1.0 + value).collect();
    let norm = device.load_norm(&gain, &values(WIDTH, 4), 1e-6)?;
    let widen = device.load_linear(&[tensor(3 * WIDTH, WIDTH, 5)], &values(3 * WIDTH, 6))?;
    let narrow = device.load_linear(&[tensor(WIDTH, 3 * WIDTH, 7)], &values(WIDTH, 8))?;
    let mut batch = Batch::default();
    for length in SENTENCE_LENGTHS {
        batch.push((0..length).map(|position| (position * length % WORDS) as u32));
    }

    let [states, qkv, out, pooled] = &mut <[B::Matrix; 4]>::default();
    device.begin(lane, &batch)?;
    device.embed(lane, &embeddings, &norm, states)?;
    let mut outputs = vec![("embed", device.read(lane, states)?)];
    device.linear(lane, states, &widen, Activation::Identity, None, qkv)?;
    outputs.push(("linear", device.read(lane, qkv)?));
    for (heads, queries) in [(1, Queries::All), (2, Queries::All), (2, Queries::First)] {
        device.attention(lane, qkv, heads, queries, out)?;
        outputs.push(("attention", device.read(lane, out)?));
    }
    // The same launches twice, since a GPU replays a series that recurs.
    for _ in 0..2 {
        device.linear(lane, qkv, &narrow, Activation::Gelu, Some(states), out)?;
        device.layer_norm(lane, &norm, out)?;
        device.pool(lane, out, &[Pooling::Mean, Pooling::Max], pooled)?;
        outputs.push(("linear, layer_norm and pool", device.read(lane, pooled)?));
    }
    outputs.push(("layer_norm", device.read(lane, out)?));
    device.normalize(lane, pooled)?;
    outputs.push(("normalize", device.read(lane, pooled)?));
    device.gather(lane, states, &[0..1, 1..4], true, Part { index: 0, count: 1 }, out)?;
    outputs.push(("gather", device.read(lane, out)?));

    let widen = device.load_inner_linear(&[tensor(3 * WIDTH, WIDTH, 5)], &values(3 * WIDTH, 6))?;
    let square = device.load_inner_linear(&[tensor(WIDTH, WIDTH, 7)], &values(WIDTH, 8))?;
    let ([inner, result], mut of_layer) = (&mut <[B::Matrix; 2]>::default(), Vec::new());
    device.set_readers(states, Readers::AlsoLinear);
    device.set_readers(inner, Readers::OnlyLinear);
    device.embed(lane, &embeddings, &norm, states)?;
    device.linear(lane, states, &widen, Activation::Identity, None, qkv)?;
    of_layer.push(("an encoder's embed and linear", device.read(lane, qkv)?));
    for heads in [1, 2] {
        device.attention(lane, qkv, heads, Queries::All, inner)?;
        device.linear(lane, inner, &square, Activation::Identity, None, result)?;
        of_layer.push(("an encoder's attention and linear", device.read(lane, result)?));
    }
    device.layer_norm(lane, &norm, states)?;
    device.linear(lane, states, &square, Activation::Gelu, None, inner)?;
    device.linear(lane, inner, &square, Activation::Identity, None, result)?;
    of_layer.push(("an encoder's layer_norm and feed-forward", device.read(lane, result)?));
    Ok((outputs, of_layer))
}

fn decode<B: Decoding>(device: &B, lane: &mut B::Lane) -> Result<Outputs> {
    let ([qkv, cache, mixed, out], stream) = (&mut <[B::Matrix; 4]>::default(), &mut B::Stream::default());
    let (norm, bias) = (device.load_norm(&[1.0; WIDTH], &[0.0; WIDTH], 1e-6)?, device.load_bias(&values(10, 11), 2)?);
    device.write(lane, &values(WORDS * 3 * WIDTH, 12), 3 * WIDTH, qkv)?;
    device.remember(lane, qkv, 0..WORDS, cache)?;
    let queries = (0..WORDS as u32).map(|position| Reach { keys: 0..position + 1, position }).collect();
    let heads = Heads { count: 2, size: WIDTH / 2, scale: 16.0, bias: Some(&bias) };
    device.attend(lane, [qkv, cache], &Reaches { queries, rows: (0..WORDS as u32).rev().collect() }, &heads, mixed)?;
    device.add_and_norm(lane, stream, Addend::Start(mixed), Normed::RootMeanSquare(&norm), out)?;
    device.multiply(lane, mixed, out)?;
    let mut outputs = vec![("remember, attend, add_and_norm and multiply", device.read(lane, out)?)];
    let constraints = Constraints { rows: (0..WORDS as u64).map(|seed| (0..2, seed)).collect(), banned: vec![3, 5] };
    for rule in [ChoiceRule::Best(3), ChoiceRule::Sample { temperature: 1.0, top_k: 9, top_p: 1.0 }] {
        device.start_choosing(lane, qkv, 2 * WIDTH + 1, rule, &constraints)?;
        let choices = device.choices(lane)?;
        outputs.push(("choose", choices.iter().flat_map(|one| [one.index as f32, one.score]).collect()));
    }
    Ok(outputs)
}

fn align<B: Backend>(device: &B, lane: &mut B::Lane) -> Result<Outputs> {
    let (vectors, pairs) = (&mut B::Matrix::default(), [PairRows { source: 0..33, target: 33..TOKENS as u32 }]);
    device.write(lane, &values(TOKENS * WIDTH, 9), WIDTH, vectors)?;
    let mut outputs = vec![("similarities", device.similarities(lane, vectors, &pairs, 4.0)?.concat())];
    let rules =
        [LinkRule::Itermax { distortion: 0.0 }, LinkRule::Softmax { threshold: 0.1 }, LinkRule::Context { floor: 0.4 }];
    for (rule, scale) in rules.into_iter().zip([1.0, 64.0, 1.0]) {
        let links = device.links(lane, vectors, &pairs, scale, rule, &Stop::default())?.concat();
        let numbers = links.iter().flat_map(|link| [link.source as f32, link.target as f32, link.score]);
        outputs.push(("links", numbers.collect()));
    }
    Ok(outputs)
}

/// With `k` as large as a side, every pair is kept, which can be more than a search in int8 has room to log.
fn search<B: Backend>(device: &B, rows: [usize; 2], k: usize) -> Result<Outputs> {
    let halves: Vec<f16> = values((rows[0] + rows[1]) * WIDTH, 10).into_iter().map(f16::from_f32).collect();
    let (source, target) = halves.split_at(rows[0] * WIDTH);
    let [source, target] = [source, target].map(|values| Vectors { values, width: WIDTH });
    let found = device.neighbours([&source, &target], k, &Job::default())?;
    let best = device.margins(&found, Margin::Ratio)?.map(|side| side.to_vec()).concat();
    let lists = found.map(|side| side.lists.to_vec()).concat();
    let numbers = |list: Vec<super::Neighbour>| list.iter().flat_map(|one| [one.index as f32, one.score]).collect();
    Ok(vec![("neighbours", numbers(lists)), ("margins", numbers(best))])
}
