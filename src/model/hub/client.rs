//! Requests to the hub, which the caller can cancel, and which are tried again while the fault may pass.

use std::cell::Cell;
use std::io::Read;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant, SystemTime};

use ureq::http::{HeaderMap, Method, Request, Response, StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Body};

use super::{cache, variable};
use crate::error::{Error, ErrorKind, Result};
use crate::job::{Job, NoteKind};

/// Tries without progress: where the hub answers, and where it cannot be reached.
const TRIES: [u32; 2] = [5, 2];
const LONGEST_WAIT: Duration = Duration::from_secs(600);
/// How often a waiting call looks whether it is cancelled.
pub const POLL: Duration = Duration::from_millis(50);
const MOST_REDIRECTS: usize = 10;
const CHUNK_BYTES: usize = 256 << 10;
/// What the hub says of a file before it redirects to its content.
const LINKED_HEADERS: [&str; 3] = ["x-repo-commit", "x-linked-etag", "x-linked-size"];

pub enum Fault {
    Lasting(Error),
    Passing { cause: String, wait: Option<Duration> },
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Lasting(error)
    }
}

impl Fault {
    pub fn passing(cause: impl ToString) -> Self {
        Self::Passing { cause: cause.to_string(), wait: None }
    }
}

enum Event {
    Head(StatusCode, HeaderMap),
    /// Empty at the end.
    Bytes(Vec<u8>),
    Failed(String),
}

pub struct Answer {
    pub status: StatusCode,
    headers: HeaderMap,
    events: Receiver<Event>,
}

impl Answer {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// `None` at the end of the body.
    pub fn bytes(&self, job: &Job) -> Result<Option<Vec<u8>>, Fault> {
        match next(&self.events, job)? {
            Event::Bytes(bytes) if !bytes.is_empty() => Ok(Some(bytes)),
            _ => Ok(None),
        }
    }

    /// For a status that is not the wanted one.
    pub fn fault(&self) -> Fault {
        let cause = format!("the hub answers {}", self.status);
        let advice = match (self.status.as_u16(), self.header("x-error-code")) {
            (408 | 429 | 500.., _) => return Fault::Passing { cause, wait: self.wanted_wait() },
            (_, Some("RevisionNotFound")) => ": the model has no such revision",
            (_, Some("GatedRepo")) => ": accept the model's terms on its page, and set HF_TOKEN",
            (401 | 403, _) | (_, Some("RepoNotFound")) => ": check the name, and for a private model set HF_TOKEN",
            _ => "",
        };
        Error::new(ErrorKind::Io, format!("{cause}{advice}")).into()
    }

    fn wanted_wait(&self) -> Option<Duration> {
        let value = self.header("retry-after")?.trim();
        let until =
            || Some(httpdate::parse_http_date(value).ok()?.duration_since(SystemTime::now()).unwrap_or_default());
        value.parse().map(Duration::from_secs).ok().or_else(until)
    }
}

fn next(events: &Receiver<Event>, job: &Job) -> Result<Event, Fault> {
    loop {
        match events.recv_timeout(POLL) {
            Ok(Event::Failed(cause)) => return Err(Fault::passing(cause)),
            Ok(event) => return Ok(event),
            Err(RecvTimeoutError::Timeout) => job.advance(0)?,
            Err(cause) => return Err(Fault::passing(cause)),
        }
    }
}

#[derive(Clone)]
struct Connection {
    agent: Agent,
    endpoint: String,
    token: Option<String>,
}

fn origin(url: &str) -> Option<String> {
    let url: Uri = url.parse().ok()?;
    Some(format!("{}://{}", url.scheme()?, url.authority()?))
}

impl Connection {
    /// Follows redirects itself, to keep their headers, and to show the token to the hub alone.
    fn send(&self, method: &Method, path: &str, start: u64) -> Result<Response<Body>, ureq::Error> {
        let (mut url, mut linked) = (format!("{}/{path}", self.endpoint), HeaderMap::new());
        for _ in 0..MOST_REDIRECTS {
            let mut request = Request::builder().method(method).uri(&url).header("accept-encoding", "identity");
            if let Some(token) = self.token.as_ref().filter(|_| origin(&url) == origin(&self.endpoint)) {
                request = request.header("authorization", format!("Bearer {token}"));
            }
            if start > 0 {
                request = request.header("range", format!("bytes={start}-"));
            }
            let mut response = self.agent.run(request.body(())?)?;
            for name in LINKED_HEADERS {
                if let Some(value) = response.headers().get(name) {
                    linked.insert(name, value.clone());
                }
            }
            let has_said_all = method == Method::HEAD && linked.len() == LINKED_HEADERS.len();
            let location = response.headers().get("location").and_then(|location| location.to_str().ok());
            match location.filter(|_| response.status().is_redirection() && !has_said_all) {
                Some(path) if path.starts_with('/') => url = origin(&url).unwrap_or_default() + path,
                Some(elsewhere) => url = elsewhere.into(),
                None => {
                    response.headers_mut().extend(linked);
                    return Ok(response);
                }
            }
        }
        Err(ureq::Error::TooManyRedirects)
    }

    /// Ends when nobody listens any more.
    fn relay(&self, method: &Method, path: &str, start: u64, events: &SyncSender<Event>) -> Result<(), ureq::Error> {
        let (head, body) = self.send(method, path, start)?.into_parts();
        let (mut body, mut event) = (body.into_reader(), Event::Head(head.status, head.headers));
        loop {
            let is_last = matches!(&event, Event::Bytes(bytes) if bytes.is_empty());
            if events.send(event).is_err() || is_last {
                return Ok(());
            }
            let mut bytes = vec![0; CHUNK_BYTES];
            let count = body.read(&mut bytes)?;
            bytes.truncate(count);
            event = Event::Bytes(bytes);
        }
    }
}

pub struct Client {
    connection: Connection,
    has_answered: Cell<bool>,
    failures: Cell<u32>,
}

impl Client {
    pub fn new() -> Self {
        let text = |name| variable(name).map(|value| value.to_string_lossy().trim().to_string());
        let saved = variable("HF_TOKEN_PATH").map_or_else(|| cache::home().join("token"), Into::into);
        let token = text("HF_TOKEN").or_else(|| Some(std::fs::read_to_string(saved).ok()?.trim().to_string()));
        let patience = text("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.parse::<u32>().ok()).unwrap_or(120);
        #[allow(deprecated, reason = "the other provider adds a large C library, for post-quantum key exchange")]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .user_agent(concat!("libbli/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_connect(Some(Duration::from_secs(20)))
            .timeout_per_read(Some(Duration::from_secs(patience.into())));
        let connection = Connection {
            agent: config.build().new_agent(),
            endpoint: text("HF_ENDPOINT").unwrap_or("https://huggingface.co".into()).trim_end_matches('/').into(),
            token: token.filter(|token| !token.is_empty()),
        };
        Self { connection, has_answered: false.into(), failures: 0.into() }
    }

    pub fn has_answered(&self) -> bool {
        self.has_answered.get()
    }

    /// Asks for a body from byte `start` on. The request has a thread of its own, since a read cannot be interrupted.
    pub fn ask(&self, method: Method, path: &str, start: u64, job: &Job) -> Result<Answer, Fault> {
        let (connection, path, (sender, events)) = (self.connection.clone(), path.to_string(), mpsc::sync_channel(8));
        let transfer = move || {
            if let Err(cause) = connection.relay(&method, &path, start, &sender) {
                let _ = sender.send(Event::Failed(cause.to_string()));
            }
        };
        std::thread::Builder::new().spawn(transfer).map_err(|cause| Error::io("cannot start the download", &cause))?;
        let Event::Head(status, headers) = next(&events, job)? else { return Err(Fault::passing("no answer")) };
        self.has_answered.set(true);
        Ok(Answer { status, headers, events })
    }

    /// Gives the work that `persist` repeats all its tries again.
    pub fn note_progress(&self) {
        self.failures.set(0);
    }

    pub fn persist<T>(&self, job: &Job, mut attempt: impl FnMut() -> Result<T, Fault>) -> Result<T> {
        self.note_progress();
        loop {
            let (cause, wanted) = match attempt() {
                Ok(result) => return Ok(result),
                Err(Fault::Lasting(error)) => return Err(error),
                Err(Fault::Passing { cause, wait }) => (cause, wait),
            };
            let failures = self.failures.replace(self.failures.get() + 1) + 1;
            let wait = wanted.unwrap_or(Duration::from_millis(250) * (1 << failures));
            if failures >= TRIES[usize::from(!self.has_answered())] || wait > LONGEST_WAIT {
                let advice = wanted.map_or(String::new(), |wait| format!("; try again in {} s", wait.as_secs()));
                return Err(Error::new(ErrorKind::Io, cause + &advice));
            }
            if wait.as_secs() > 4 {
                job.note([NoteKind::Advice.note(format_args!("{cause}; waiting {} s", wait.as_secs()))]);
            }
            let start = Instant::now();
            while start.elapsed() < wait {
                std::thread::sleep(POLL);
                job.advance(0)?;
            }
        }
    }
}
