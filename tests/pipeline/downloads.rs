use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use crate::common::{Run, Workbench, files_in, tiny};
use crate::loopback_hub::{Asked, COMMIT, Fault, Hub, bind, listen};

const EMBED: &str = "embed few.txt -q --model";
const WEIGHTS: &str = "model.safetensors";
const KINDS: [&str; 6] = [
    "modules.json",
    "config.json",
    "sentence_bert_config.json",
    "tokenizer.json",
    "2_Dense/model.safetensors",
    WEIGHTS,
];

struct Trial {
    hub: Hub,
    bench: Workbench,
    vectors: Vec<u8>,
}

impl Trial {
    fn new() -> Self {
        let bench = Workbench::new();
        bench.write("few.txt", "Das Haus ist klein.\n".to_string() + &"Ein sehr langer Satz. ".repeat(30));
        Self { hub: Hub::start(), vectors: bench.run(&format!("{EMBED} bert")).stdout, bench }
    }

    fn connect(&self, mut command: Command) -> Command {
        command.env_remove("HF_HUB_OFFLINE").env("HF_ENDPOINT", &self.hub.address).env("HF_TOKEN", "secret");
        command.env("NO_PROXY", "127.0.0.1").stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn command(&self, arguments: &str) -> Command {
        self.connect(self.bench.command(arguments))
    }

    fn embed(&self) -> Run {
        self.command(&format!("{EMBED} tiny/bert")).output().unwrap().into()
    }

    #[track_caller]
    fn assert_right(&self, run: Run) {
        assert!(run.status == 0 && run.stdout == self.vectors, "{}", run.stderr);
        self.assert_no_bad_file();
    }

    #[track_caller]
    fn assert_no_bad_file(&self) {
        let (blobs, originals) = (self.bench.path("cache/models--tiny--bert/blobs"), files_in(&tiny("bert")));
        for (name, bytes) in blobs.exists().then(|| files_in(&blobs)).into_iter().flatten() {
            let is_partial = name.extension().is_some_and(|extension| extension == "incomplete");
            assert!(
                originals.values().any(|whole| if is_partial { whole.starts_with(&bytes) } else { *whole == bytes }),
                "{name:?}"
            );
        }
    }

    fn empty_cache(&self) {
        std::fs::remove_dir_all(self.bench.path("cache")).unwrap();
        self.hub.take_log();
    }

    fn gets_of(&self, file: &str) -> Vec<Asked> {
        self.hub.take_log().into_iter().filter(|asked| asked.method == "GET" && asked.file == file).collect()
    }
}

#[test]
fn an_error_page_never_becomes_a_file() {
    let trial = Trial::new();
    for (file, method) in KINDS.into_iter().flat_map(|file| [(file, "HEAD"), (file, "GET")]) {
        for status in [429, 503, 403] {
            trial.hub.fail(method, file, Fault::Status(status, 0), usize::MAX);
            trial.embed().fails(1, &format!("{file}: the hub answers {status}"));
            trial.assert_no_bad_file();
            trial.bench.run(&format!("{EMBED} tiny/bert")).fails(1, "not wholly in the model cache");
            trial.hub.fail(method, file, Fault::Status(status, 0), if status == 403 { 0 } else { 2 });
            trial.assert_right(trial.embed());
            trial.empty_cache();
        }
    }
}

#[test]
fn retry_after_is_honoured_unless_it_is_too_long() {
    let (trial, (sender, times)) = (Trial::new(), mpsc::channel());
    trial.hub.fail("GET", WEIGHTS, Fault::Status(429, 86_400), 1);
    trial.embed().fails(1, "try again in 86400 s");
    let mut faults = vec![Fault::Status(429, 2)];
    trial.hub.set_rule(move |asked| {
        (asked.method == "GET" && asked.file == WEIGHTS).then(|| sender.send(Instant::now()))?.ok().and(faults.pop())
    });
    trial.assert_right(trial.embed());
    let (first, second) = (times.recv().unwrap(), times.recv().unwrap());
    assert!(second - first >= Duration::from_secs(2));
}

#[test]
fn a_file_with_the_wrong_hash_is_fetched_once_more_and_then_refused() {
    let trial = Trial::new();
    for file in ["sentence_bert_config.json", WEIGHTS] {
        trial.hub.fail("GET", file, Fault::WrongBytes, usize::MAX);
        trial.embed().fails(1, "wrong size or hash");
        trial.assert_no_bad_file();
        trial.hub.fail("GET", file, Fault::WrongBytes, 1);
        trial.assert_right(trial.embed());
        trial.empty_cache();
    }
}

#[test]
fn a_cut_download_resumes_in_the_same_run_or_the_next() {
    let (trial, size) = (Trial::new(), tiny("bert").join(WEIGHTS).metadata().unwrap().len());
    let rest = format!("bytes={}-", (size as f32 * 0.9) as usize);
    for then in [None, Some(Fault::Status(403, 0)), Some(Fault::IgnoresRange)] {
        let mut faults = vec![then, Some(Fault::CutAtNineTenths)];
        trial.hub.set_rule(move |asked| (asked.method == "GET" && asked.file == WEIGHTS).then(|| faults.pop())??);
        if let Some(Fault::Status(..)) = then {
            trial.embed().fails(1, "403");
        }
        trial.assert_right(trial.embed());
        assert_eq!(trial.gets_of(WEIGHTS).last().unwrap().headers["range"], rest);
        trial.empty_cache();
    }
}

#[test]
fn processes_that_start_together_fetch_each_file_once() {
    let trial = Trial::new();
    trial.hub.fail("GET", WEIGHTS, Fault::Status(503, 1), 1);
    let children = [(); 3].map(|()| trial.command(&format!("{EMBED} tiny/bert")).spawn().unwrap());
    for run in children.map(|child| child.wait_with_output().unwrap()) {
        trial.assert_right(run.into());
    }
    assert_eq!(trial.gets_of(WEIGHTS).len(), 2);
}

#[test]
fn a_spoiled_cache_is_noticed_and_mended() {
    let trial = Trial::new();
    trial.assert_right(trial.embed());
    for file in KINDS {
        trial.bench.write(&format!("cache/models--tiny--bert/snapshots/{COMMIT}/{file}"), "{\"error\": \"Not now\"}");
        let damaged = format!("{file} is damaged in the model cache");
        trial.hub.fail("GET", file, Fault::Status(403, 0), 1);
        trial.embed().fails(1, &damaged);
        trial.bench.run(&format!("{EMBED} tiny/bert")).fails(1, &damaged);
        trial.assert_right(trial.embed());
    }
    trial.hub.take_log();
    trial.assert_right(trial.embed());
    assert!(trial.hub.take_log().is_empty());
}

#[test]
fn a_revision_is_fetched_into_the_named_cache_and_only_the_hub_sees_the_token() {
    let trial = Trial::new();
    let fetched = Run::from(trial.command("model fetch tiny/bert@refs/pr/45 --cache-dir own").output().unwrap());
    assert_eq!(fetched.text(), format!("own/models--tiny--bert/snapshots/{COMMIT}\n"));
    assert_eq!(trial.bench.read("own/models--tiny--bert/refs/refs/pr/45"), COMMIT);
    let log = trial.hub.take_log();
    assert!(log[0].revision == "refs%2Fpr%2F45" && log.iter().any(|asked| asked.is_at_store));
    assert!(log.iter().all(|asked| asked.headers.contains_key("authorization") != asked.is_at_store));
    for revision in ["refs/pr/45", COMMIT] {
        trial.assert_right(trial.bench.run(&format!("{EMBED} tiny/bert@{revision} --cache-dir own")));
    }
    assert!(!trial.bench.path("cache").exists());
    Run::from(trial.command("model fetch tiny/bert@v9").output().unwrap()).fails(1, "no such revision");
    trial.bench.run("model fetch tiny/bert@../x").fails(1, "not a hub name");
}

#[test]
fn downloads_go_through_the_proxy() {
    let (trial, (listener, proxy), (sender, relayed)) = (Trial::new(), bind(), mpsc::channel());
    listen(listener, move |mut client| {
        let lines =
            Vec::from_iter(BufReader::new(&client).lines().map_while(Result::ok).take_while(|line| !line.is_empty()));
        // Plain HTTP reaches a proxy with the whole address in its first line.
        let host = lines[0].split('/').nth(2).unwrap();
        let mut server = TcpStream::connect(host).unwrap();
        sender.send(()).unwrap();
        server
            .write_all((lines.join("\r\n").replacen(&format!("http://{host}"), "", 1) + "\r\n\r\n").as_bytes())
            .unwrap();
        let _ = std::io::copy(&mut server, &mut client);
    });
    let mut command = trial.command(&format!("{EMBED} tiny/bert"));
    trial.assert_right(command.env("NO_PROXY", "").env("ALL_PROXY", proxy).output().unwrap().into());
    assert!(relayed.try_iter().count() >= trial.hub.take_log().len());
}

#[test]
#[ignore = "needs a python3 with huggingface_hub"]
fn python_shares_the_cache() {
    let trial = Trial::new();
    let python = |is_offline: bool, files: &[&str]| {
        let script = "import sys, huggingface_hub as hub\n\
                      for name in sys.argv[1:]: print(hub.hf_hub_download('tiny/bert', name))\n\
                      assert not hub.scan_cache_dir().warnings";
        let mut command = trial.connect(Command::new("python3"));
        command.env("HF_HUB_CACHE", trial.bench.path("cache")).env("HF_HUB_OFFLINE", u8::from(is_offline).to_string());
        let paths = Run::from(command.args(["-c", script]).args(files).output().unwrap()).text();
        assert_eq!(paths.lines().count(), files.len());
        for (path, file) in paths.lines().zip(files) {
            assert!(std::fs::read(path).unwrap() == std::fs::read(tiny("bert").join(file)).unwrap(), "{file}");
        }
    };
    trial.assert_right(trial.embed());
    python(true, &KINDS);
    trial.empty_cache();
    python(false, &[&KINDS[..], &["1_Pooling/config.json", "2_Dense/config.json"]].concat());
    trial.assert_right(trial.bench.run(&format!("{EMBED} tiny/bert")));
}
