//! Language models in ARPA's text form.

use std::io::{self, Write};

use super::lines::TextFile;
use crate::counts::Names;
use crate::error::{Error, Result};
use crate::smt::LanguageModel;

pub fn write(out: &mut impl Write, model: &LanguageModel, names: &Names) -> io::Result<()> {
    let of_order = |order| model.grams.iter().filter(move |gram| gram.order == order);
    writeln!(out, "\\data\\")?;
    (1..=model.order).try_for_each(|order| writeln!(out, "ngram {order}={}", of_order(order).count()))?;
    for order in 1..=model.order {
        writeln!(out, "\n\\{order}-grams:")?;
        for gram in of_order(order) {
            let backoff = if order < model.order { format!("\t{}", gram.backoff) } else { String::new() };
            writeln!(out, "{}\t{}{backoff}", gram.probability, names.joined(&model.words_of(gram)))?;
        }
    }
    writeln!(out, "\n\\end\\")
}

pub fn read(file: &TextFile, names: &mut Names) -> Result<LanguageModel> {
    let (mut lines, mut counts, mut order, mut model) = (file.lines()?, Vec::<usize>::new(), 0, None::<LanguageModel>);
    let number =
        |text: &str| text.parse().ok().filter(|value: &f32| !value.is_nan()).map(|value| value.clamp(-100.0, 100.0));
    while let Some(line) = lines.next().transpose()? {
        let fields: Vec<&str> = line.split_ascii_whitespace().collect();
        let outcome = match (&fields[..], &mut model) {
            (["\\end\\"], _) => {
                let whole = model.filter(|model| {
                    (model.grams.len() - 1..model.grams.len() + lines.forgiven()).contains(&counts.iter().sum())
                });
                return whole
                    .ok_or_else(|| lines.locate(Error::input("the n-grams are not as many as the header says")));
            }
            (["ngram", ..], None) => line
                .rsplit('=')
                .next()
                .and_then(|count| count.trim().parse().ok())
                .map(|count: u32| counts.push(count as usize))
                .ok_or_else(|| Error::input("expected ngram N=COUNT")),
            (["\\1-grams:"], None) => {
                LanguageModel::empty(counts.len(), names).map(|empty| (model, order) = (Some(empty), 1))
            }
            ([], _) | (_, None) => Ok(()),
            ([heading], _) if *heading == format!("\\{}-grams:", order + 1) && order < counts.len() => {
                order += 1;
                Ok(())
            }
            ([probability, rest @ ..], Some(model)) => {
                match (number(probability), rest.get(order).map_or(Some(0.0), |backoff| number(backoff))) {
                    (Some(probability), Some(backoff)) if (order..=order + 1).contains(&rest.len()) => {
                        model.insert(&names.add_all(&rest[..order])?, probability, backoff)
                    }
                    _ => Err(Error::input(format!("expected a log probability, {order} words and perhaps a back-off"))),
                }
            }
        };
        outcome.or_else(|error| if model.is_some() { lines.forgive(error) } else { Err(lines.locate(error)) })?;
    }
    Err(lines.locate(Error::input("not an ARPA file, or cut short before \\end\\")))
}
