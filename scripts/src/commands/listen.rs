//! `listen` takes problems from the Competitive Companion browser extension.

use super::{Outcome, arrival};
use crate::import::companion;
use crate::import::destination::Destination;
use crate::import::http::{Connection, Refusal, Status};
use crate::problem::Workspace;
use crate::{report, text};
use anyhow::{Context, Result};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};

/// A stalled request holds one worker until its deadline. The fixed number also bounds the memory.
const WORKERS_PER_ADDRESS: usize = 16;

#[derive(clap::Args)]
pub struct Args {
    /// One of the ports that the extension sends to
    #[arg(long, value_name = "P", default_value_t = 10043)]
    port: u16,
    /// Open the solution, or a contest's first one, in the editor that VISUAL or EDITOR names
    #[arg(long)]
    edit: bool,
}

/// A problem that has been stored.
struct Received {
    solution: PathBuf,
    batch: Option<String>,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let workspace = Workspace::find(None)?;
    let listeners = bind(args.port)?;
    report::say(&format!(
        "listening on {} for Competitive Companion, for {}; Ctrl-C stops",
        listeners[0].local_addr()?,
        workspace.root.display()
    ));
    let (sender, problems) = mpsc::channel();
    std::thread::scope(|scope| {
        for listener in &listeners {
            for _ in 0..WORKERS_PER_ADDRESS {
                scope.spawn(|| serve(listener, &sender));
            }
        }
        // An editor may take over the terminal, so the solutions open one after another.
        // The workers go on receiving the rest of a contest meanwhile.
        let mut last_batch = None;
        for Received { solution, batch } in problems {
            let is_first_of_batch = batch.is_none() || batch != last_batch;
            if args.edit && is_first_of_batch {
                arrival::edit(&solution);
            }
            last_batch = batch;
        }
    });
    Ok(Outcome::Success)
}

/// Listens on both addresses that `localhost` can mean. A machine need not have the IPv6 one.
fn bind(port: u16) -> Result<Vec<TcpListener>> {
    let ipv4 = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).with_context(|| {
        format!(
            "cannot listen on port {port}; \
             the extension also tries 1327, 4244, 6174, 10042, 10045 and 27121"
        )
    })?;
    let port = ipv4.local_addr()?.port();
    let mut listeners = vec![ipv4];
    if let Ok(ipv6) = TcpListener::bind((Ipv6Addr::LOCALHOST, port)) {
        listeners.push(ipv6);
    }
    Ok(listeners)
}

/// Answers requests for ever, and sends each stored problem to `problems`.
fn serve(listener: &TcpListener, problems: &Sender<Received>) {
    for stream in listener.incoming().flatten() {
        let mut connection = Connection::new(stream);
        let status = match handle(&mut connection) {
            Ok(received) => {
                let _ = problems.send(received);
                Status::Ok
            }
            Err(refusal) => {
                report::warn(&format!("ignored a request: {}", refusal.cause));
                refusal.status
            }
        };
        // The extension does not wait for the answer, so it may be gone.
        let _ = connection.respond(status);
    }
}

fn handle(connection: &mut Connection) -> Result<Received, Refusal> {
    let body = connection.read_body()?;
    receive(&body).map_err(|error| Refusal::new(Status::Unprocessable, format!("{error:#}")))
}

/// Stores the problem in a message.
fn receive(body: &[u8]) -> Result<Received> {
    // The workspace's lock is not enough, because some network drives have no file locks.
    static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
    let _guard = ONE_AT_A_TIME.lock();
    let statement = companion::parse(&text::decode(body)?)?;
    let workspace = Workspace::find(None)?;
    let _lock = workspace.lock()?;
    let solution = match Destination::of_statement(&workspace, &statement)? {
        Destination::Existing(problem) => {
            let solution = problem.source.file.clone();
            arrival::update(*problem, &statement)?;
            solution
        }
        Destination::Missing(new) => arrival::create(&workspace, &new, Some(&statement), &[])?,
    };
    Ok(Received { solution, batch: statement.batch })
}
