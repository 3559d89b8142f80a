//! The operations of encoder-decoder models.

use bli::ErrorKind;
use bli::device::Neighbour;
use bli::device::decoding::{Addend, ChoiceRule, Constraints, Decoding, Heads, Normed, Placed, Reach, Reaches};

use super::data::{Random, Table};
use super::{Subject, reference};

pub fn stream<B: Decoding>(subject: &Subject<B>) {
    let (device, lane, mut random) = (&subject.device, &mut subject.device.lane().unwrap(), Random::new(1));
    for (rows, width) in [(1, 8), (5, 264), (65, 72)] {
        let (words, added, gain) =
            (random.table(rows, width, 1.0), random.table(rows, width, 4000.0), random.table(1, width, 1.0));
        let embeddings =
            device.load_embeddings(&words.tensor().scaled(2.0), &words.map(|value| -value).tensor()).unwrap();
        let norm = device.load_norm(&gain.floats(), &vec![0.0; width], 1e-6).unwrap();
        let [mut looked_up, mut out] = [(); 2].map(|()| subject.poisoned(lane, rows, width));
        let (stream, case) = (&mut B::Stream::default(), format!("{rows}×{width}"));
        device
            .look_up(
                lane,
                &embeddings,
                &Vec::from_iter((0..rows as u32).map(|id| Placed { id, position: id })),
                &mut looked_up,
            )
            .unwrap();
        device.add_and_norm(lane, stream, Addend::Start(&looked_up), Normed::AsItIs, &mut out).unwrap();
        subject.assert_close(&case, &device.read(lane, &out).unwrap(), &words.values, subject.tolerance);

        // The sums lie far beyond f16.
        let sums = Vec::from_iter(words.values.iter().zip(&added.values).map(|(word, added)| word + 64.0 * added));
        let addend = subject.matrix(lane, &added);
        device.add_and_norm(lane, stream, Addend::Scaled(&addend, 64.0), Normed::Layer(&norm), &mut out).unwrap();
        let centred =
            sums.chunks(width).flat_map(|row| reference::layer_norm(row, &gain.values, &vec![0.0; width], 1e-6));
        subject.assert_close(&case, &device.read(lane, &out).unwrap(), &Vec::from_iter(centred), subject.tolerance);

        device.add_and_norm(lane, stream, Addend::Nothing, Normed::RootMeanSquare(&norm), &mut out).unwrap();
        device.multiply(lane, &looked_up, &mut out).unwrap();
        let units = sums.chunks(width).flat_map(reference::unit).zip(gain.values.iter().cycle()).zip(&words.values);
        let expected = Vec::from_iter(units.map(|((unit, gain), factor)| unit * (width as f64).sqrt() * gain * factor));
        subject.assert_close(&case, &device.read(lane, &out).unwrap(), &expected, subject.tolerance);
    }
}

pub fn attend_over_a_growing_cache<B: Decoding>(subject: &Subject<B>) {
    const RADIUS: usize = 3;
    let (device, lane, mut random) = (&subject.device, &mut subject.device.lane().unwrap(), Random::new(2));
    for (count, size) in [(1, 8), (3, 24), (2, 64), (1, 256)] {
        let (width, biases) = (count * size, random.table(count, 2 * RADIUS + 1, 2.0));
        let (bias, mut cache) =
            (device.load_bias(&biases.floats(), count).unwrap(), subject.poisoned(lane, 60, 2 * width));
        let mut all = Table { values: Vec::new(), columns: 3 * width };
        for rows in [3, 1, 37] {
            let (step, held) = (random.table(rows, 3 * width, 1.0), all.rows().len());
            all.values.extend(&step.values);
            let mut reaches = Reaches::default();
            for query in 0..rows as u32 {
                let first = reaches.rows.len() as u32;
                reaches.rows.extend((0..=query).map(|_| random.below(held + rows) as u32));
                reaches.queries.push(Reach { keys: first..first + query + 1, position: query / 2 });
            }
            let (qkv, mut out) = (subject.matrix(lane, &step), subject.poisoned(lane, rows, width));
            device.remember(lane, &qkv, held..60, &mut cache).unwrap();
            device
                .attend(lane, [&qkv, &cache], &reaches, &Heads { count, size, scale: 0.5, bias: Some(&bias) }, &mut out)
                .unwrap();
            let mut expected = Vec::new();
            for ((query, reach), head) in
                step.rows().zip(&reaches.queries).flat_map(|row| (0..count).map(move |head| (row, head)))
            {
                let keys = Vec::from_iter(
                    reach.keys.clone().map(|place| &all.row(reaches.rows[place as usize] as usize)[head * size..]),
                );
                let bias_at =
                    |key: isize| biases.row(head)[((key - reach.position as isize).clamp(-3, 3) + 3) as usize];
                let scores = (0..).zip(&keys).map(|(key, row)| {
                    0.5 * reference::dot(&query[head * size..][..size], &row[width..]) + bias_at(key)
                });
                let weights = reference::softmax(&Vec::from_iter(scores), 1.0);
                expected.extend(
                    (0..size).map(|at| {
                        reference::dot(&weights, &Vec::from_iter(keys.iter().map(|row| row[2 * width + at])))
                    }),
                );
            }
            subject.assert_close(
                &format!("{count} heads of {size}, {rows} rows"),
                &device.read(lane, &out).unwrap(),
                &expected,
                subject.tolerance,
            );
        }
    }
}

fn choose<B: Decoding>(
    subject: &Subject<B>,
    logits: &Table,
    vocabulary: usize,
    rule: ChoiceRule,
    banned: &[u32],
) -> bli::Result<Vec<Neighbour>> {
    let lane = &mut subject.device.lane().unwrap();
    let rows = (0..logits.rows().len() as u64)
        .map(|row| (0..banned.len() as u32, bli::random::Random(row).next_u64()))
        .collect();
    let mut logits = subject.matrix(lane, logits);
    subject.device.start_choosing(lane, &mut logits, vocabulary, rule, &Constraints { rows, banned: banned.into() })?;
    subject.device.choices(lane)
}

pub fn best_tokens<B: Decoding>(subject: &Subject<B>) {
    for vocabulary in [3usize, 16, 2049, 5003] {
        let mut logits =
            Random::new(3).table(3, vocabulary.next_multiple_of(8), 4.0).map(|value| (value * 64.0).round() / 64.0);
        let found = choose(subject, &logits, vocabulary, ChoiceRule::Best(4), &[1]).unwrap();
        for (row, found) in logits.rows().zip(found.chunks(4)) {
            let mut order = Vec::from_iter((0..vocabulary).filter(|&token| token != 1));
            order.sort_by(|&a, &b| row[b].partial_cmp(&row[a]).unwrap());
            order.truncate(4);
            let (real, missing) = found.split_at(order.len());
            assert_eq!(Vec::from_iter(real.iter().map(|choice| choice.index as usize)), order, "{}", subject.name);
            assert!(missing.iter().all(|choice| *choice == Neighbour::NONE), "{}", subject.name);
            let probabilities = reference::softmax(&row[..vocabulary], 1.0);
            let expected = Vec::from_iter(order.iter().map(|&token| probabilities[token].ln()));
            subject.assert_close(
                "log probabilities",
                &Vec::from_iter(real.iter().map(|choice| choice.score)),
                &expected,
                subject.tolerance,
            );
        }
        for spoiled in [f64::NAN, f64::INFINITY] {
            logits.values[2] = spoiled;
            assert_eq!(
                choose(subject, &logits, vocabulary, ChoiceRule::Best(1), &[]).unwrap_err().kind(),
                ErrorKind::NotFinite
            );
        }
    }
}

pub fn best_tokens_where_they_crowd_or_are_banned<B: Decoding>(subject: &Subject<B>) {
    const VOCABULARY: usize = 9000;
    let noise = Random::new(4).table(1, VOCABULARY, 4.0).values;
    // Falling, all equal, highest in one thread's share, and mostly impossible.
    let shapes: [&dyn Fn(usize) -> f64; 5] = [
        &|token| noise[token],
        &|token| -(token as f64) / 16.0,
        &|_| 1.0,
        &|token| noise[token] + if token / 8 % 256 == 5 { 9.0 } else { 0.0 },
        &|token| if token % 1500 == 7 { noise[token] } else { -6e4 },
    ];
    let values = shapes.iter().flat_map(|shape| (0..VOCABULARY).map(shape)).collect();
    let logits = Table { values, columns: VOCABULARY }.map(|value| value);
    let by_logit = |row: &[f64], mut tokens: Vec<u32>| {
        tokens.sort_by(|&a, &b| row[b as usize].partial_cmp(&row[a as usize]).unwrap());
        tokens
    };
    let all = Vec::from_iter(0..VOCABULARY as u32);
    for (count, bans) in [(1, 0), (10, 3), (64, 300), (10, VOCABULARY - 4)] {
        let banned = by_logit(logits.row(0), all.clone())[..bans].repeat(2);
        let allowed = Vec::from_iter(all.iter().copied().filter(|token| !banned.contains(token)));
        let found = choose(subject, &logits, VOCABULARY, ChoiceRule::Best(count), &banned).unwrap();
        for (number, (row, found)) in logits.rows().zip(found.chunks(count)).enumerate() {
            let mut expected = by_logit(row, allowed.clone());
            expected.resize(count, Neighbour::NONE.index);
            let found = Vec::from_iter(found.iter().map(|choice| choice.index));
            assert_eq!(found, expected, "{}: row {number}, {bans} banned", subject.name);
        }
    }
}

pub fn drawn_tokens_follow_the_nucleus<B: Decoding>(subject: &Subject<B>) {
    let draws = if subject.name.contains("emulator") { 150 } else { 20_000 };
    let row = [-0.5, 9.0, 1.0, 0.25, -3.0, 0.5, -1.0, 0.0];
    let logits = Table { values: row.repeat(draws), columns: row.len() };
    // Token 1 is banned. The others' probabilities, best first, add up to 0.35, 0.56, 0.72 and 0.85 at temperature 1.
    for (temperature, top_k, top_p, kept) in [(1.0, usize::MAX, 0.8, &[2, 5, 3, 7][..]), (0.5, 3, 0.8, &[2, 5])] {
        let rule = ChoiceRule::Sample { temperature, top_k, top_p };
        let found = choose(subject, &logits, row.len(), rule, &[1]).unwrap();
        assert!(found.iter().all(|choice| kept.contains(&choice.index)), "{}", subject.name);
        let shares = reference::softmax(
            &Vec::from_iter(kept.iter().map(|&token| row[token as usize])),
            1.0 / f64::from(temperature),
        );
        let deviation = |(&token, share): (&u32, f64)| {
            (found.iter().filter(|choice| choice.index == token).count() as f64 - share * draws as f64).powi(2)
                / (share * draws as f64)
        };
        // Chance passes this once in a thousand times, with three degrees of freedom.
        let chi_square: f64 = kept.iter().zip(shares).map(deviation).sum();
        assert!(chi_square < 16.3, "{}: χ² = {chi_square}", subject.name);
    }
}
