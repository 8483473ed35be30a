use super::new::{self, Destination};
use super::{Outcome, import};
use crate::import::companion;
use crate::import::http::{Connection, Refusal, Status};
use crate::problem::Workspace;
use crate::report;
use crate::text;
use anyhow::{Context, Result};
use std::net::{Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::path::PathBuf;
use std::sync::{Mutex, mpsc};

/// Each waits out at most one stalled request at a time, which also bounds the memory.
const WORKERS_PER_ADDRESS: usize = 16;

#[derive(clap::Args)]
pub struct Args {
    /// One of the ports that the extension sends to
    #[arg(long, value_name = "P", default_value_t = 10043)]
    port: u16,
    /// Open each problem's solution in the editor that VISUAL or EDITOR names
    #[arg(long)]
    edit: bool,
}

pub fn run(args: &Args) -> Result<Outcome> {
    let workspace = Workspace::find(None)?;
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, args.port))
        .with_context(|| format!("cannot listen on port {}; the extension also tries 1327, 4244, 6174, 10042, 10045 and 27121", args.port))?;
    let address = listener.local_addr()?;
    // `localhost` may mean either address, and a machine need not have the second.
    let listeners = [Some(listener), TcpListener::bind((Ipv6Addr::LOCALHOST, address.port())).ok()];
    report::say(&format!(
        "listening on {address} for Competitive Companion, for {}; Ctrl-C stops",
        workspace.root.display()
    ));
    let one_at_a_time = Mutex::new(());
    let (arrivals, solutions) = mpsc::channel::<PathBuf>();
    let handle = |body| {
        let _lock = one_at_a_time.lock();
        Ok(arrivals.send(receive(body)?)?)
    };
    std::thread::scope(|scope| {
        for listener in listeners.iter().flatten() {
            for _ in 0..WORKERS_PER_ADDRESS {
                scope.spawn(|| {
                    listener.incoming().flatten().for_each(|stream| serve(stream, handle))
                });
            }
        }
        // One after another, as an editor may take the terminal; a contest keeps arriving meanwhile.
        solutions.iter().filter(|_| args.edit).for_each(|solution| new::edit(&solution));
    });
    Ok(Outcome::Success)
}

fn serve(stream: TcpStream, handle: impl Fn(Vec<u8>) -> Result<()>) {
    let mut connection = Connection::new(stream);
    let handled = connection.read_body().and_then(|body| {
        handle(body)
            .map_err(|error| Refusal { status: Status::Unprocessable, cause: format!("{error:#}") })
    });
    let status = handled.map_or_else(
        |Refusal { status, cause }| {
            report::warn(&format!("ignored a request: {cause}"));
            status
        },
        |()| Status::Ok,
    );
    // The extension does not wait for the answer, so it may be gone.
    let _ = connection.respond(status);
}

/// Returns the solution's file.
fn receive(body: Vec<u8>) -> Result<PathBuf> {
    let statement = companion::parse(&text::decode(body)?)?;
    let workspace = Workspace::find(None)?;
    let _lock = workspace.lock()?;
    match Destination::of_statement(&workspace, &statement)? {
        Destination::Taken(problem) => {
            let solution = problem.source.file.clone();
            import::update(*problem, &statement).map(|()| solution)
        }
        Destination::Free(new) => new::create(&workspace, &new, Some(&statement), &[]),
    }
}
