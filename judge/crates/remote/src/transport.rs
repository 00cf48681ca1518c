//! One HTTP request, made once: no retry, no redirect and no reused connection.

use std::io::{self, Cursor, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use judge_model::text::shown;
use judge_model::{Bytes, Error, FileContext, Result, system_words};
use ureq::http::Response;
use ureq::tls::{PemItem, RootCerts, TlsConfig};
use ureq::{Agent, Proxy, SendBody};

use super::form::Form;
use super::url::Url;

const CONNECTING: Duration = Duration::from_secs(15);
const WHOLE_REQUEST: Duration = Duration::from_secs(60);
const LARGEST_REPLY: Bytes = Bytes::mib(16);

/// No whole reply came.
pub struct NoReply {
    pub cause: String,
    /// Whether any of the form may have left this machine.
    pub may_have_sent: bool,
    /// Whether the site's certificate was rejected.
    pub is_untrusted: bool,
}

pub struct Transport(TlsConfig);

impl Transport {
    pub fn new() -> Result<Self> {
        #[allow(deprecated, reason = "it lacks post-quantum ciphers, but builds far faster")]
        let ring = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(ring);
        Ok(Self(tls.root_certs(root_certificates()?).build()))
    }

    /// A POST of `form`, or else a GET. Ctrl-C and `deadline` end the wait.
    pub fn exchange(
        &self,
        url: &Url,
        headers: Vec<(&'static str, String)>,
        form: Option<Form>,
        deadline: Option<Instant>,
    ) -> Result<Response<String>, NoReply> {
        let config = Agent::config_builder()
            .tls_config(self.0.clone())
            // A proxy would read plain http, and its loopback is not ours. It only tunnels https.
            .proxy(Proxy::try_from_env().filter(|_| !url.is_loopback()))
            .max_redirects(0)
            .http_status_as_error(false)
            .timeout_connect(Some(CONNECTING))
            .timeout_global(Some(WHOLE_REQUEST));
        let (agent, url) = (config.build().new_agent(), url.to_string());
        let touched = Arc::new(AtomicBool::new(false));
        let (sender, replies) = mpsc::channel();
        let watched = Arc::clone(&touched);
        // A caught Ctrl-C does not end a read, so another thread waits for the reply.
        let caller = move || _ = sender.send(call(&agent, &url, &headers, form, watched));
        std::thread::Builder::new().spawn(caller).map_err(|cause| NoReply {
            cause: format!("cannot start a thread: {cause}"),
            may_have_sent: false,
            is_untrusted: false,
        })?;
        loop {
            let cause = match replies.recv_timeout(Duration::from_millis(20)) {
                Ok(Ok(reply)) => return Ok(reply),
                Ok(Err(cause)) => return Err(describe(cause, touched.load(SeqCst))),
                Err(RecvTimeoutError::Disconnected) => "the request failed",
                Err(_) if judge_process::interrupted() => "interrupted",
                Err(_) if deadline.is_some_and(|end| end < Instant::now()) => "timed out",
                Err(_) => continue,
            };
            // The thread may yet send it.
            return Err(NoReply {
                cause: cause.to_owned(),
                may_have_sent: true,
                is_untrusted: false,
            });
        }
    }
}

fn call(
    agent: &Agent,
    url: &str,
    headers: &[(&str, String)],
    form: Option<Form>,
    touched: Arc<AtomicBool>,
) -> Result<Response<String>, ureq::Error> {
    let request = ureq::http::Request::builder().uri(url);
    let request = headers.iter().fold(request, |request, (name, it)| request.header(*name, it));
    let reply = match form {
        None => agent.run(request.body(())?),
        Some(Form { media_type, bytes }) => {
            let request = request.method("POST").header("Content-Type", media_type);
            let request = request.header("Content-Length", bytes.len());
            let body = Watched { bytes: Cursor::new(bytes), touched };
            agent.run(request.body(SendBody::from_owned_reader(body))?)
        }
    };
    let (head, mut body) = reply?.into_parts();
    let bytes = body.with_config().limit(LARGEST_REPLY.0).read_to_vec()?;
    Ok(Response::from_parts(head, String::from_utf8_lossy(&bytes).into_owned()))
}

/// A body that notes its first read, before which the site cannot have got any of it.
struct Watched {
    bytes: Cursor<Vec<u8>>,
    touched: Arc<AtomicBool>,
}

impl Read for Watched {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.touched.store(true, SeqCst);
        self.bytes.read(buffer)
    }
}

fn describe(cause: ureq::Error, may_have_sent: bool) -> NoReply {
    let (cause, tls) = match &cause {
        ureq::Error::Timeout(_) => ("timed out".to_owned(), None),
        ureq::Error::Io(io) => (system_words(io), io.get_ref().and_then(|it| it.downcast_ref())),
        ureq::Error::Rustls(tls) => (cause.to_string(), Some(tls)),
        other => (other.to_string(), None),
    };
    let is_untrusted = matches!(tls, Some(rustls::Error::InvalidCertificate(_)));
    NoReply { cause, may_have_sent, is_untrusted }
}

/// Mozilla's, unless `SSL_CERT_FILE` names others, as a contest's own network may need.
fn root_certificates() -> Result<RootCerts> {
    let path = std::env::var_os("SSL_CERT_FILE").filter(|path| !path.is_empty());
    let Some(path) = path.map(PathBuf::from) else { return Ok(RootCerts::WebPki) };
    let pem = std::fs::read(&path).on("read SSL_CERT_FILE", &path)?;
    let certificate = |item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    };
    let items = ureq::tls::parse_pem(&pem).take_while(Result::is_ok);
    let certificates: Vec<_> = items.filter_map(certificate).collect();
    if certificates.is_empty() {
        return Err(Error::new(format!("{} holds no certificate", shown(&path)))
            .help("point SSL_CERT_FILE at a PEM file, or unset it"));
    }
    Ok(RootCerts::new_with_certs(&certificates))
}
