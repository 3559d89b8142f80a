//! A hub on this machine that serves one tiny model, and fails when it is told to.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use sha2::Digest;

use crate::common::{files_in, tiny};

pub const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

#[derive(Clone, Debug)]
pub struct Asked {
    pub method: String,
    pub file: String,
    pub revision: String,
    pub headers: BTreeMap<String, String>,
    /// It has come to the host that large files are redirected to.
    pub is_at_store: bool,
}

#[derive(Clone, Copy)]
pub enum Fault {
    /// With an error page, and the seconds of `Retry-After`.
    Status(u16, u32),
    WrongBytes,
    CutAtNineTenths,
    IgnoresRange,
}

type Rule = dyn FnMut(&Asked) -> Option<Fault> + Send;

struct Shared {
    files: BTreeMap<PathBuf, Vec<u8>>,
    store: String,
    rule: Mutex<Box<Rule>>,
    log: Mutex<Vec<Asked>>,
}

pub struct Hub {
    pub address: String,
    shared: Arc<Shared>,
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn read_request(stream: &TcpStream, is_at_store: bool) -> Option<Asked> {
    let mut lines = BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
    let first = lines.next()?;
    let (method, path) = first.strip_suffix(" HTTP/1.1")?.split_once(' ')?;
    let header = |line: String| line.split_once(": ").map(|(name, value)| (name.to_lowercase(), value.to_string()));
    let headers = lines.filter_map(header).collect();
    let (revision, file) =
        path.strip_prefix("/tiny/bert/resolve/").and_then(|rest| rest.split_once('/')).unwrap_or_default();
    Some(Asked { method: method.into(), file: file.into(), revision: revision.into(), headers, is_at_store })
}

impl Shared {
    /// The status, the headers, the body, and how much of it is sent.
    fn answer(&self, asked: &Asked) -> (u16, String, Vec<u8>, f32) {
        let page = |status, headers: String| (status, headers, b"{\"error\": \"Not now\"}".to_vec(), 1.0);
        if ![COMMIT, "main", "refs%2Fpr%2F45"].contains(&&*asked.revision) {
            return page(404, "X-Error-Code: RevisionNotFound\r\n".into());
        }
        let (commit, bytes) = (format!("X-Repo-Commit: {COMMIT}\r\n"), self.files.get(&PathBuf::from(&asked.file)));
        let is_redirected = asked.file.ends_with(".safetensors") && !asked.is_at_store;
        let mut fault = None;
        if !is_redirected || asked.method == "HEAD" {
            self.log.lock().unwrap().push(asked.clone());
            fault = self.rule.lock().unwrap()(asked);
        }
        let mut bytes = match (fault, bytes) {
            (Some(Fault::Status(status, wait)), _) => return page(status, format!("Retry-After: {wait}\r\n")),
            (_, None) => return page(404, commit + "X-Error-Code: EntryNotFound\r\n"),
            (_, Some(bytes)) => bytes.clone(),
        };
        if is_redirected {
            let linked = format!(
                "X-Linked-Etag: \"{}\"\r\nX-Linked-Size: {}\r\n",
                hex(&sha2::Sha256::digest(&bytes)),
                bytes.len()
            );
            return page(
                302,
                format!("{commit}{linked}Location: {}/tiny/bert/resolve/{COMMIT}/{}\r\n", self.store, asked.file),
            );
        }
        let id = sha1::Sha1::new_with_prefix(format!("blob {}\0", bytes.len())).chain_update(&bytes).finalize();
        let (mut headers, size) = (format!("{commit}ETag: \"{}\"\r\n", hex(&id)), bytes.len());
        if let Some(Fault::WrongBytes) = fault {
            bytes[size - 1] ^= 1;
        }
        let range = asked.headers.get("range").filter(|_| !matches!(fault, Some(Fault::IgnoresRange)));
        let start = range.map_or(0, |range| range["bytes=".len()..range.len() - 1].parse().unwrap());
        if start > 0 {
            headers += &format!("Content-Range: bytes {start}-{}/{size}\r\n", size - 1);
        }
        let share = if let Some(Fault::CutAtNineTenths) = fault { 0.9 } else { 1.0 };
        (if start > 0 { 206 } else { 200 }, headers, bytes.split_off(start), share)
    }

    fn serve(&self, mut stream: TcpStream, is_at_store: bool) {
        let Some(asked) = read_request(&stream, is_at_store) else { return };
        let (status, headers, body, share) = self.answer(&asked);
        let head =
            format!("HTTP/1.1 {status} Status\r\n{headers}Content-Length: {}\r\nConnection: close\r\n\r\n", body.len());
        let sent = if asked.method == "HEAD" { 0 } else { (body.len() as f32 * share) as usize };
        let _ = stream.write_all(&[head.as_bytes(), &body[..sent]].concat());
    }
}

/// Gives each connection a thread.
pub fn listen(listener: TcpListener, serve: impl Fn(TcpStream) + Clone + Send + 'static) {
    std::thread::spawn(move || {
        for (stream, serve) in listener.incoming().flatten().zip(std::iter::repeat(serve)) {
            std::thread::spawn(move || serve(stream));
        }
    });
}

pub fn bind() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    (listener, address)
}

impl Hub {
    pub fn start() -> Self {
        let [(front, address), (back, store)] = [bind(), bind()];
        let rule = Mutex::new(Box::new(|_: &Asked| None) as Box<Rule>);
        let shared = Arc::new(Shared { files: files_in(&tiny("bert")), store, rule, log: Mutex::default() });
        for (listener, is_at_store, shared) in [(front, false, shared.clone()), (back, true, shared.clone())] {
            listen(listener, move |stream| shared.serve(stream, is_at_store));
        }
        Self { address, shared }
    }

    pub fn set_rule(&self, rule: impl FnMut(&Asked) -> Option<Fault> + Send + 'static) {
        *self.shared.rule.lock().unwrap() = Box::new(rule);
    }

    /// The first so many requests of this kind fail.
    pub fn fail(&self, method: &'static str, file: &'static str, fault: Fault, mut times: usize) {
        self.set_rule(move |asked| {
            times = times.checked_sub(usize::from(asked.method == method && asked.file == file))?;
            (asked.method == method && asked.file == file).then_some(fault)
        });
    }

    /// The requests since the last call.
    pub fn take_log(&self) -> Vec<Asked> {
        std::mem::take(&mut self.shared.log.lock().unwrap())
    }
}
