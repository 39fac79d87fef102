//! `sow serve`

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use serde_json::{Map, json};
use sowlang::limits::REQUEST_BYTES;
use sowlang::{Error, Problem, Ruleset, looks_like_path};

use super::Common;
use super::console::Console;
use crate::disk::is_standard_stream;
use crate::server::{self, RulesFile, Workbench};

#[derive(Args)]
pub(super) struct Arguments {
    /// The ruleset to edit, which need not exist yet; or a built-in game to begin with
    file: Option<PathBuf>,
    /// The port on 127.0.0.1; 0 takes any that is free [default: the first free one from 7690]
    #[arg(long)]
    port: Option<u16>,
    /// Stop any piece of work after this many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 600, value_parser = value_parser!(u16).range(1..))]
    time: u16,
    /// Do one piece of work for a running workbench
    #[arg(long, hide = true)]
    job: Option<String>,
}

pub(super) fn run(
    arguments: &Arguments,
    common: &Common,
    console: &mut Console,
) -> Result<(), Error> {
    let time = Duration::from_secs(arguments.time.into());
    if let Some(job) = &arguments.job {
        return work(job, time);
    }
    let (mut file, mut game) = (None, None);
    match &arguments.file {
        Some(path) if is_standard_stream(path) => {
            return Err(
                Problem::new("the workbench needs a file that it can save to, not -").into()
            );
        }
        Some(path) if path.exists() || looks_like_path(&path.to_string_lossy()) => {
            file = Some(RulesFile::open(path)?)
        }
        Some(name) => {
            let name = name.to_string_lossy();
            Ruleset::built_in(&name)?;
            game = Some(name.into_owned());
        }
        None => {}
    }
    let mut options = Map::new();
    if !common.set.is_empty() {
        let path = arguments.file.as_ref().ok_or_else(|| Problem::new("--set needs a ruleset"))?;
        for setting in common.load(path)?.changed_options() {
            options
                .extend(setting.split_once('=').map(|(name, value)| (name.into(), value.into())));
        }
    }
    let failed = |error: io::Error| Problem::new(format!("cannot start the workbench: {error}"));
    let program = std::env::current_exe().map_err(failed)?;
    let listener = server::listen(arguments.port)?;
    let token = server::fresh_token().map_err(|error| failed(io::Error::other(error)))?;
    let query = if file.is_some() { format!("?{token}") } else { String::new() };
    let address = format!("http://{}/{query}", listener.local_addr().map_err(failed)?);
    if common.json {
        console.json(&json!({ "url": address }))?;
    } else {
        console.print(&format!(
            "The workbench is at {address}\nOpen that in a browser. Ctrl-C stops it.\n"
        ))?;
    }
    console.flush()?;
    let workbench = Workbench { file, token, game, options: options.into(), time, program };
    match server::serve(listener, workbench).map_err(failed)? {}
}

fn work(job: &str, time: Duration) -> Result<(), Error> {
    // The server stops its jobs, unless it has been killed itself.
    std::thread::spawn(move || {
        std::thread::sleep(time + Duration::from_secs(1));
        std::process::exit(2)
    });
    let mut request = Vec::new();
    let read = io::stdin().take(REQUEST_BYTES as u64).read_to_end(&mut request);
    read.map_err(|error| Problem::unreadable("the request", &error))?;
    // If the server has gone, nobody is left to tell.
    sowlang::workbench::work(job, &request, &|line| drop(writeln!(io::stdout(), "{line}")));
    Ok(())
}
