//! Word vectors in word2vec's text form, or in its binary form where the name ends in `.bin`. GloVe's text has
//! no header.

use std::io::{self, BufRead, Read, Write};

use super::known::Known;
use super::lines::TextFile;
use super::skipped::Skip;
use crate::error::{Error, Result};
use crate::job::Job;
use crate::vectors::WordVectors;

const MAX_WIDTH: usize = 1 << 16;
const MAX_WORD_BYTES: u64 = 1 << 16;

fn header(line: &str) -> Result<[usize; 2]> {
    match Vec::from_iter(line.split_ascii_whitespace().map(str::parse))[..] {
        [Ok(count @ 1..), Ok(width @ 1..=MAX_WIDTH)] => Ok([count, width]),
        _ => Err(Error::input("expected word2vec's header: the number of words and of values")),
    }
}

fn push(vectors: &mut WordVectors, word: String, values: Vec<f32>) -> Result<()> {
    if values.len() != vectors.width {
        return Err(Error::input(format!("{} values, expected {}", values.len(), vectors.width)));
    } else if !values.iter().all(|value| value.is_finite()) {
        return Err(Error::input("a value is not a finite number"));
    }
    vectors.values.try_reserve(values.len())?;
    vectors.values.extend(values);
    vectors.words.push(word);
    Ok(())
}

/// Reads at most the first `most` words.
pub fn read(file: &TextFile, most: usize, job: &Job) -> Result<WordVectors> {
    let vectors = if file.extension() == "bin" { read_binary(file, most, job) } else { read_text(file, most, job) }?;
    if vectors.words.is_empty() { Err(Error::input("no word vectors").at(file.name())) } else { Ok(vectors) }
}

fn fields(line: &str) -> Vec<&str> {
    line.split([' ', '\t']).filter(|field| !field.is_empty()).collect()
}

fn push_line(vectors: &mut WordVectors, line: &str) -> Result<()> {
    let (fields, number) = (fields(line), |field: &str| field.parse::<f32>());
    // A few of GloVe's words have spaces in them.
    let spare = fields.len().saturating_sub(vectors.width);
    let words = if spare > 1 && number(fields[spare - 1]).is_err() { spare } else { 1 };
    let Some((word, values)) = fields.split_at_checked(words) else { return Ok(()) };
    push(vectors, word.join("\u{a0}"), values.iter().map(|field| number(field).unwrap_or(f32::NAN)).collect())
}

fn read_text(file: &TextFile, most: usize, job: &Job) -> Result<WordVectors> {
    let mut lines = file.lines()?;
    let first = lines.next().transpose()?.unwrap_or_default();
    let (count, width) = match (header(&first), &fields(&first)[..]) {
        (Ok([count, width]), _) => (Some(count), width),
        (_, [_, values @ ..]) if (2..=MAX_WIDTH).contains(&values.len()) && values[0].parse::<f32>().is_ok() => {
            (None, values.len())
        }
        (Err(error), _) => return Err(lines.locate(error)),
    };
    let (mut vectors, mut first) =
        (WordVectors { width, ..WordVectors::default() }, count.is_none().then_some(Ok(first)));
    while vectors.words.len() < most
        && let Some(line) = first.take().or_else(|| lines.next()).transpose()?
    {
        job.report_reading(vectors.words.len())?;
        push_line(&mut vectors, &line).or_else(|error| lines.forgive(error))?;
    }
    let found = vectors.words.len() + lines.forgiven();
    match count {
        Some(count) if found > count || found < count && vectors.words.len() < most => {
            Err(Error::input(format!("{found} words, but the header says {count}")).at(file.name()))
        }
        _ => Ok(vectors),
    }
}

fn read_binary(file: &TextFile, most: usize, job: &Job) -> Result<WordVectors> {
    let failure = |cause: io::Error| Error::io("cannot be read", &cause);
    let mut reader = file.bytes().map_err(|cause| failure(cause).at(file.name()))?;
    let field = |reader: &mut dyn BufRead, end| {
        let mut bytes = Vec::new();
        reader.take(MAX_WORD_BYTES).read_until(end, &mut bytes).map(|_| bytes.trim_ascii().to_vec())
    };
    let sizes = field(&mut reader, b'\n').map_err(failure).and_then(|line| match Known::of("", &line) {
        Some(known) => Err(known.refusal("word vectors")),
        None => header(&String::from_utf8_lossy(&line)),
    });
    let [count, width] = sizes.map_err(|error| error.at(file.name()))?;
    let (mut vectors, mut bytes) = (WordVectors { width, ..WordVectors::default() }, vec![0; 4 * width]);
    for number in 1..=count.min(most) {
        job.report_reading(number)?;
        let place = || format!("{}: word {number}", file.name());
        let word = field(&mut reader, b' ').and_then(|word| reader.read_exact(&mut bytes).map(|()| word));
        let values = bytes.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value)).collect();
        match String::from_utf8(word.map_err(|cause| failure(cause).at(place()))?) {
            Ok(word) => push(&mut vectors, word, values).or_else(|error| file.reading.forgive(error.at(place())))?,
            // word2vec cuts long words, even inside a character.
            Err(_) => file.reading.skipped.add(Skip::BrokenWord, place()),
        }
    }
    Ok(vectors)
}

pub fn write(out: &mut impl Write, vectors: &WordVectors, is_binary: bool) -> io::Result<()> {
    writeln!(out, "{} {}", vectors.words.len(), vectors.width)?;
    for (index, word) in vectors.words.iter().enumerate() {
        write!(out, "{word}{}", if is_binary { " " } else { "" })?;
        vectors.row(index).iter().try_for_each(|value| {
            if is_binary { out.write_all(&value.to_le_bytes()) } else { write!(out, " {value}") }
        })?;
        writeln!(out)?;
    }
    Ok(())
}
