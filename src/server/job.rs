//! One job, in a process of its own, whose lines are passed on as they come.

use std::io;
use std::pin::Pin;
use std::process::Stdio;
use std::task::{Context, Poll, ready};

use hyper::body::{Body, Bytes, Frame};
use sowlang::Problem;
use sowlang::text::count;
use sowlang::workbench::refusal;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout, Command};
use tokio::sync::OwnedSemaphorePermit;
use tokio::time::{Sleep, sleep};

use super::Server;

/// The process is killed when this is dropped: when time is up, or when the page stops waiting.
pub(super) struct Job {
    lines: Option<Lines<BufReader<ChildStdout>>>,
    time_up: Pin<Box<Sleep>>,
    seconds: u64,
    _held: (Child, OwnedSemaphorePermit),
}

impl Job {
    pub(super) async fn start(server: &Server, name: &str, request: Bytes) -> io::Result<Job> {
        let turn = server.jobs.clone().acquire_owned().await.map_err(io::Error::other)?;
        let (time, mut command) = (server.workbench.time, Command::new(&server.workbench.program));
        command.args(["serve", &format!("--job={name}"), "--time", &time.as_secs().to_string()]);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.kill_on_drop(true).spawn()?;
        if let Some(mut input) = child.stdin.take() {
            input.write_all(&request).await?;
        }
        let lines = child.stdout.take().map(|it| BufReader::new(it).lines());
        Ok(Job {
            lines,
            time_up: Box::pin(sleep(time)),
            seconds: time.as_secs(),
            _held: (child, turn),
        })
    }
}

impl Body for Job {
    type Data = Bytes;
    type Error = io::Error;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context,
    ) -> Poll<Option<io::Result<Frame<Bytes>>>> {
        let job = self.get_mut();
        let Some(lines) = &mut job.lines else { return Poll::Ready(None) };
        let line = if job.time_up.as_mut().poll(context).is_ready() {
            job.lines = None;
            let seconds = count(job.seconds, "second");
            let reason = format!(
                "this was stopped after {seconds}, the limit that the server was started with"
            );
            Some(refusal(&Problem::new(reason).into()))
        } else {
            ready!(Pin::new(lines).poll_next_line(context))?
        };
        Poll::Ready(line.map(|it| Ok(Frame::data((it + "\n").into()))))
    }
}
