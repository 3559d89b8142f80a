use crate::common::Workbench;

const MINE: &str = "mine de.txt en.txt --model bert --threshold 1";

#[cfg(not(feature = "faiss"))]
#[test]
fn an_index_needs_the_feature() {
    Workbench::new().run(&format!("{MINE} --index Flat")).fails(2, "--features faiss");
}

#[cfg(feature = "faiss")]
#[test]
fn an_index_that_looks_everywhere_gives_the_exact_scores() {
    let bench = Workbench::new();
    let expected = bench.run(MINE).text();
    for index in ["Flat", "IVF4,SQ8", "HNSW16", "IVF4,Flat --work-dir work", "IVF4,Flat --work-dir work"] {
        assert_eq!(bench.run(&format!("{MINE} --index {index}")).text(), expected, "{index}");
    }
    // Most lists hold fewer rows than are wanted.
    let narrow = bench.run(&format!("{MINE} --index IVF256,Flat --index-parameters nprobe=1")).text();
    assert!(narrow != expected && narrow.lines().count() > 50);
}

#[cfg(feature = "faiss")]
#[test]
fn a_bad_index_is_refused_by_name() {
    let bench = Workbench::new();
    bench.run(&format!("{MINE} --index Nonsense")).fails(2, "index Nonsense: could not parse");
    bench.run(&format!("{MINE} --index Flat --index-parameters nprobe=2")).fails(2, "nprobe");
    bench.run(&format!("{MINE} --index IVF4,Flat --index-parameters 7")).fails(2, "such as nprobe=16");
    bench
        .run(&format!("{MINE} --index IVF4096,Flat"))
        .fails(1, "index IVF4096,Flat: more lists than the 600 sentences");
    for factory in ["IVF0,Flat", "PQ0", "PQ8x0", "HNSW1"] {
        bench.run(&format!("{MINE} --index {factory}")).fails(2, "a size in it is too small");
    }
    bench.run(&format!("{MINE} --index IVF4,Flat --index-parameters nprobe=0")).fails(2, "not nprobe=0");
}
