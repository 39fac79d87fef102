//! The server behind `sow serve`. It listens on loopback, bounds each connection and request, and keeps no state.

mod file;
mod guard;
mod job;
mod routes;

use std::convert::Infallible;
use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::path::PathBuf;

use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use serde_json::Value;
use sowlang::Problem;
use sowlang::limits::REQUEST_BYTES;

use tokio::sync::Semaphore;
use tokio::time::timeout;

pub(crate) use self::file::RulesFile;
use self::routes::{Content, Reply};

/// The browser keeps edits by address, so the workbench comes back to the same one if it can.
const USUAL_PORTS: std::ops::Range<u16> = 7690..7710;
/// For a request's head to arrive, and then again for its body.
const PATIENCE: Duration = Duration::from_secs(10);
const HEAD_BYTES: usize = 64 << 10;
const CONNECTIONS: usize = 64;
const JOBS: usize = 8;
const POLICY: &str = "default-src 'none'; script-src 'self'; connect-src 'self'; img-src data:; \
    style-src 'self' 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; form-action 'none'";

pub(crate) struct Workbench {
    pub(crate) file: Option<RulesFile>,
    /// The query of the printed address. Other people on this computer can reach the port, but not know this.
    pub(crate) token: String,
    /// The built-in game and the options to begin with.
    pub(crate) game: Option<String>,
    pub(crate) options: Value,
    /// For one job.
    pub(crate) time: Duration,
    /// The program that does a job, as `serve --job NAME --time SECONDS`.
    pub(crate) program: PathBuf,
}

struct Server {
    workbench: Workbench,
    port: u16,
    jobs: Arc<Semaphore>,
}

pub(crate) fn fresh_token() -> Result<String, getrandom::Error> {
    Ok(format!("token={:016x}{:016x}", getrandom::u64()?, getrandom::u64()?))
}

pub(crate) fn listen(port: Option<u16>) -> Result<TcpListener, Problem> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    let bound = match port {
        Some(port) => bind(port),
        None => USUAL_PORTS.map(bind).find(Result::is_ok).unwrap_or_else(|| bind(0)),
    };
    bound.map_err(|error| {
        let message = format!("cannot listen on port {}: {error}", port.unwrap_or(0));
        Problem::new(message).with_help("choose another with --port")
    })
}

/// Comes back only if it cannot start.
pub(crate) fn serve(listener: TcpListener, workbench: Workbench) -> io::Result<Infallible> {
    let server = Arc::new(Server {
        workbench,
        port: listener.local_addr()?.port(),
        jobs: Semaphore::new(JOBS).into(),
    });
    listener.set_nonblocking(true)?;
    let connections = Arc::new(Semaphore::new(CONNECTIONS));
    // One thread, so that two saves cannot overlap.
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        let listener = tokio::net::TcpListener::from_std(listener)?;
        loop {
            let seat = connections.clone().acquire_owned().await;
            let Ok((stream, _)) = listener.accept().await else {
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let server = server.clone();
            tokio::spawn(async move {
                let mut http = http1::Builder::new();
                http.timer(TokioTimer::new()).header_read_timeout(PATIENCE);
                // With one request to a connection, the time for the connection bounds a slow reader too.
                http.keep_alive(false).max_buf_size(HEAD_BYTES);
                let service = service_fn(|request| server.respond(request));
                let whole = server.workbench.time + 3 * PATIENCE;
                let _ = timeout(whole, http.serve_connection(TokioIo::new(stream), service)).await;
                drop(seat);
            });
        }
    })
}

impl Server {
    async fn respond(&self, request: Request<Incoming>) -> Result<Response<Content>, Infallible> {
        let reply = match guard::objection(&request, self.port) {
            Some(reason) => Reply::refusal(StatusCode::FORBIDDEN, reason),
            None => {
                let (head, body) = request.into_parts();
                match read(body).await {
                    Ok(body) => routes::answer(self, &head.method, &head.uri, body).await,
                    Err(refusal) => refusal,
                }
            }
        };
        let mut response = Response::new(reply.body);
        *response.status_mut() = reply.status;
        let headers = [
            (header::CONTENT_TYPE, reply.kind),
            (header::CONTENT_SECURITY_POLICY, POLICY),
            (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
            (header::CACHE_CONTROL, "no-store"),
        ];
        response
            .headers_mut()
            .extend(headers.map(|(name, it)| (name, HeaderValue::from_static(it))));
        Ok(response)
    }
}

async fn read(body: Incoming) -> Result<Bytes, Reply> {
    let too_large = || {
        Reply::refusal(
            StatusCode::PAYLOAD_TOO_LARGE,
            format!("the request is over the limit of {} MB", REQUEST_BYTES >> 20),
        )
    };
    if body.size_hint().lower() > REQUEST_BYTES as u64 {
        return Err(too_large());
    }
    match timeout(PATIENCE, Limited::new(body, REQUEST_BYTES).collect()).await {
        Ok(Ok(whole)) => Ok(whole.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(_)) => Err(Reply::refusal(StatusCode::BAD_REQUEST, "the request broke off")),
        Err(_) => Err(Reply::refusal(StatusCode::REQUEST_TIMEOUT, "the request came too slowly")),
    }
}
