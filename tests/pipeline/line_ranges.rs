//! A file that is read in ranges of bytes gives the lines that it gives whole.

use std::io::{Cursor, Read, Write};
use std::sync::Arc;

use bli::formats::line_range::lines_in_range;
use bli::formats::lines::TextFile;
use bli::formats::source::{HostFile, Reading};
use bli::random::Random;

use crate::common::{Workbench, pick};

#[derive(Debug)]
struct InMemory(Vec<u8>);

impl HostFile for InMemory {
    fn read_from(self: Arc<Self>, offset: u64) -> Box<dyn Read> {
        Box::new(Cursor::new(self.0.get(offset as usize..).unwrap_or_default().to_vec()))
    }
}

fn in_ranges(name: &str, bytes: &[u8], size: usize) -> Result<Vec<String>, String> {
    let mut lines = Vec::new();
    for start in (0..bytes.len() as u64).step_by(size) {
        let range =
            lines_in_range(name, Arc::new(InMemory(bytes.into())), start..start + size as u64, &Reading::default());
        lines.extend(range.and_then(Iterator::collect::<bli::Result<Vec<_>>>).map_err(|error| error.to_string())?);
    }
    Ok(lines)
}

#[test]
fn ranges_of_any_size_give_the_same_lines_or_the_same_error() {
    let (bench, mut random) = (Workbench::new(), Random(11));
    let pieces: [&[u8]; 10] =
        [b"\n", b"\n", b"\r\n", b"word ", b"word ", b"\r", b"7\t", "\u{feff}".as_bytes(), "😀".as_bytes(), b"\t"];
    let (path, mut failures) = (bench.path("text"), 0);
    for round in 0..300 {
        let mut bytes = Vec::new();
        for line in 0..1 + random.below(60) {
            bytes.extend(if round % 3 == 0 { format!("\nid{line}\t") } else { String::new() }.bytes());
            bytes.extend(*pick(&mut random, &pieces));
            bytes.extend((random.below(200) == 0).then_some(0xfc));
        }
        if round % 10 == 1 {
            let mut packed = flate2::write::GzEncoder::new(Vec::new(), Default::default());
            bytes = packed.write_all(&bytes).and_then(|()| packed.finish()).unwrap();
        } else if round % 10 == 2 {
            bytes = "\u{feff}one\ntwo\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        }
        bench.write("text", &bytes);
        let whole =
            TextFile::new(&path).corpus_lines().and_then(|lines| lines.map(|line| Ok(line?[1].clone())).collect());
        let whole = whole.map_err(|error| error.to_string());
        failures += usize::from(whole.is_err());
        assert_eq!(
            in_ranges(path.to_str().unwrap(), &bytes, 1 + random.below(40)),
            whole,
            "{:?}",
            bytes.escape_ascii().to_string()
        );
    }
    assert!((10..150).contains(&failures), "{failures}");
}
